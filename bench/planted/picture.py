"""The picture of reach: faults exposed against CPU-seconds, as SVG."""

import math
from xml.etree import ElementTree

WIDTH, HEIGHT = 720, 360
LEFT, RIGHT, TOP, BOTTOM = 56, 560, 44, 312
FIRST_SECOND = 0.3
COLOURS = {"standard": "#0072b2", "search": "#009e73", "fast-check": "#cc79a7", "Jazzer.js": "#d55e00"}


def draw(times: dict[str, list[float]], ends: dict[str, float], faults: int) -> str:
    """`times` has, for each contender, when it first exposed each fault; `ends`, when it stopped."""
    last = max(ends.values())

    def x(seconds: float) -> float:
        share = math.log(max(seconds, FIRST_SECOND) / FIRST_SECOND) / math.log(last / FIRST_SECOND)
        return round(LEFT + (RIGHT - LEFT) * share, 1)

    def y(count: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * count / faults, 1)

    size = {"viewBox": f"0 0 {WIDTH} {HEIGHT}", "width": str(WIDTH), "font-family": "sans-serif", "font-size": "13"}
    svg = ElementTree.Element("svg", size, xmlns="http://www.w3.org/2000/svg")

    def add(tag: str, text: str = "", **attributes: object) -> None:
        named = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
        ElementTree.SubElement(svg, tag, named).text = text

    add("rect", width=WIDTH, height=HEIGHT, fill="white")
    add("text", f"Faults exposed, of {faults} planted in mdast-util-to-markdown", x=LEFT, y=24, font_weight="bold")
    for count in (*range(0, faults, 100), faults):
        add("path", d=f"M{LEFT} {y(count)}H{RIGHT}", stroke="#ddd")
        add("text", str(count), x=LEFT - 8, y=y(count) + 4, text_anchor="end", fill="#555")
    for seconds in (tick for tick in (0.5, 1, 2, 5, 10, 20, 50, 100, 200) if tick <= last):
        add("text", str(seconds), x=x(seconds), y=BOTTOM + 18, text_anchor="middle", fill="#555")
    add("text", "CPU-seconds, on a logarithmic scale", x=(LEFT + RIGHT) / 2, y=BOTTOM + 38, text_anchor="middle")

    label_y = 0.0
    for name in sorted(times, key=lambda name: -len(times[name])):
        corners = {x(seconds): y(count) for count, seconds in enumerate(times[name], 1)}
        steps = "".join(f"H{across}V{up}" for across, up in corners.items())
        path = f"M{min(corners, default=LEFT)} {BOTTOM}{steps}H{x(ends[name])}"
        add("path", d=path, fill="none", stroke=COLOURS[name], stroke_width=2)
        add("circle", cx=x(ends[name]), cy=y(len(times[name])), r=3.5, fill=COLOURS[name])
        label_y = max(y(len(times[name])) + 4, label_y + 16)
        add("text", f"{name}: {len(times[name])}", x=RIGHT + 12, y=label_y, fill=COLOURS[name], font_weight="bold")
    return ElementTree.tostring(svg, encoding="unicode") + "\n"
