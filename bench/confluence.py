"""The Confluence round trip, on the pages in ../shared/data."""

from measure import BUILD, report, run
from samples import SHARED_PAGES


def main() -> None:
    if not SHARED_PAGES.is_dir():
        print("skipped: ../shared/data is not there")
        return
    for folder, target in (("mdd", 5), ("querypie", None)):
        milliseconds = float(run(BUILD / "confluence_bench", "50", SHARED_PAGES / folder, allowed=(0,)).output)
        name = f"R3 with reattach over the {len(list((SHARED_PAGES / folder).rglob('*.xhtml')))} {folder} pages"
        report(
            name, f"{milliseconds:.2f} ms", f"{target} ms" if target else "", milliseconds <= target if target else None
        )


if __name__ == "__main__":
    main()
