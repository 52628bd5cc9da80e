// The names that Confluence knows: of languages and of emoji.
#include "base/text.hpp"
#include "codec/confluence/publish/publishing.hpp"

namespace markproof::confluence {

namespace {

// Each table is a list of entries with a space before and after each.
constexpr std::string_view kLanguages =
    " "
    "abap actionscript3 ada applescript arduino autoit bash c c# clojure coffeescript coldfusion cpp csharp css "
    "cuda d dart delphi diff elixir erl erlang fortran foxpro gherkin go graphql groovy haskell haxe hcl html "
    "java javafx javascript jfx js json jsx julia kotlin livescript lua mathematica matlab none objectivec "
    "objectivej ocaml octave pascal perl php powershell prolog protobuf puppet py python qml r racket rst ruby "
    "rust sass scala scheme shell smalltalk splunk sql standardml swift tcl tex text toml tsx typescript vala vb "
    "verilog vhdl xml xquery yaml yml ";
constexpr std::string_view kLanguageAliases =
    " "
    "c++=cpp cc=cpp console=bash cs=csharp golang=go h=c hpp=cpp htm=html jsonc=json kt=kotlin mjs=js "
    "objc=objectivec patch=diff pl=perl plain=text plaintext=text proto=protobuf ps1=powershell pwsh=powershell "
    "rb=ruby rs=rust scss=sass sh=bash shell-session=bash svg=xml terraform=hcl tf=hcl ts=typescript txt=text "
    "xhtml=xml zsh=bash ";

// The shortcodes that documentation commonly uses, as GitHub names them.
constexpr std::string_view kShortcodes =
    " "
    "+1=👍 -1=👎 thumbsup=👍 thumbsdown=👎 100=💯 alarm_clock=⏰ angry=😠 arrow_down=⬇ "
    "arrow_left=⬅ arrow_right=➡ arrow_up=⬆ art=🎨 bangbang=‼ bar_chart=📊 beer=🍺 beetle=🪲 "
    "bell=🔔 black_circle=⚫ blush=😊 bomb=💣 book=📖 bookmark=🔖 books=📚 boom=💥 brain=🧠 "
    "briefcase=💼 broken_heart=💔 bug=🐛 building_construction=🏗 bulb=💡 bust_in_silhouette=👤 "
    "busts_in_silhouette=👥 cake=🍰 calendar=📆 camera=📷 card_file_box=🗃 "
    "chart_with_downwards_trend=📉 chart_with_upwards_trend=📈 checkered_flag=🏁 clap=👏 clipboard=📋 "
    "closed_lock_with_key=🔐 cloud=☁ coffee=☕ computer=💻 confetti_ball=🎊 confused=😕 "
    "construction=🚧 cry=😢 crystal_ball=🔮 dart=🎯 date=📅 disappointed=😞 dizzy=💫 e-mail=📧 "
    "earth_americas=🌎 email=📧 envelope=✉ exclamation=❗ eyes=👀 file_folder=📁 fire=🔥 "
    "floppy_disk=💾 gear=⚙ gem=💎 ghost=👻 gift=🎁 globe_with_meridians=🌐 green_circle=🟢 "
    "green_heart=💚 grey_exclamation=❕ grey_question=❔ grin=😁 grinning=😀 hammer=🔨 "
    "hammer_and_wrench=🛠 handshake=🤝 heart=❤ heart_eyes=😍 heavy_check_mark=✔ "
    "heavy_exclamation_mark=❗ heavy_minus_sign=➖ heavy_multiplication_x=✖ heavy_plus_sign=➕ hourglass=⌛ "
    "hourglass_flowing_sand=⏳ house=🏠 information_source=ℹ iphone=📱 joy=😂 key=🔑 label=🏷 "
    "large_blue_circle=🔵 laughing=😆 link=🔗 lipstick=💄 lock=🔒 loudspeaker=📢 mag=🔍 "
    "mag_right=🔎 mailbox=📫 mega=📣 memo=📝 moneybag=💰 muscle=💪 negative_squared_cross_mark=❎ "
    "neutral_face=😐 new=🆕 no_entry=⛔ no_entry_sign=🚫 notebook=📓 ok=🆗 ok_hand=👌 "
    "open_file_folder=📂 orange_circle=🟠 package=📦 page_facing_up=📄 paperclip=📎 partying_face=🥳 "
    "pencil=📝 pencil2=✏ penguin=🐧 point_down=👇 point_left=👈 point_right=👉 point_up=☝ pray=🙏 "
    "pushpin=📌 question=❓ rage=😡 rainbow=🌈 raised_hands=🙌 recycle=♻ red_circle=🔴 repeat=🔁 "
    "robot=🤖 rocket=🚀 rotating_light=🚨 round_pushpin=📍 scream=😱 see_no_evil=🙈 seedling=🌱 "
    "shield=🛡 shrug=🤷 skull=💀 slightly_frowning_face=🙁 slightly_smiling_face=🙂 smile=😄 "
    "smiley=😃 smirk=😏 snake=🐍 sob=😭 sos=🆘 sparkles=✨ speech_balloon=💬 star=⭐ star2=🌟 "
    "stop_sign=🛑 stopwatch=⏱ stuck_out_tongue=😛 sunglasses=😎 sunny=☀ sweat_smile=😅 tada=🎉 "
    "telephone=☎ test_tube=🧪 thinking=🤔 thought_balloon=💭 toolbox=🧰 triangular_flag_on_post=🚩 "
    "trophy=🏆 truck=🚚 unlock=🔓 v=✌ warning=⚠ wastebasket=🗑 wave=👋 whale=🐳 "
    "white_check_mark=✅ white_circle=⚪ wink=😉 worried=😟 wrench=🔧 writing_hand=✍ x=❌ "
    "yellow_circle=🟡 zap=⚡ ";
constexpr std::string_view kEmoticonPictures =
    " "
    "smile=🙂 sad=🙁 cheeky=😛 laugh=😃 wink=😉 thumbs-up=👍 thumbs-down=👎 information=ℹ "
    "tick=✅ cross=❌ warning=⚠ plus=➕ minus=➖ question=❓ light-on=💡 light-off=🔌 yellow-star=⭐ "
    "red-star=🔴 green-star=🟢 blue-star=🔵 heart=❤ broken-heart=💔 ";

std::string_view value_of(std::string_view table, std::string_view key) {
  const std::size_t at = table.find(concat({" ", key, "="}));
  if (at == std::string_view::npos || key.contains(' ')) return {};
  const std::string_view rest = table.substr(at + key.size() + 2);
  return rest.substr(0, rest.find(' '));
}

}  // namespace

std::string_view confluence_language(std::string_view language) {
  const std::string name = ascii_lower(language);
  const std::size_t at = kLanguages.find(concat({" ", name, " "}));
  return at != std::string_view::npos ? kLanguages.substr(at + 1, name.size()) : value_of(kLanguageAliases, name);
}

std::string_view emoji_for(std::string_view shortcode) { return value_of(kShortcodes, shortcode); }

std::string_view picture_of_emoticon(std::string_view name) { return value_of(kEmoticonPictures, name); }

std::string_view emoticon_with_picture(std::string_view picture) {
  // Keyboards add U+FE0F, which only asks for colour.
  const std::size_t at = kEmoticonPictures.find(concat({"=", replace_all(picture, "\uFE0F", ""), " "}));
  if (at == std::string_view::npos || picture.contains(' ')) return {};
  const std::string_view before = kEmoticonPictures.substr(0, at);
  return before.substr(before.rfind(' ') + 1);
}

}  // namespace markproof::confluence
