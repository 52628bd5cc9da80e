// The registry's rows for the rules that consult the reference readings.
#pragma once

#define MARKPROOF_MEANING_RULES(ROW) ROW(kMeaning) ROW(kFormatMeaning) ROW(kFormatStable) ROW(kRender)
