// The registry's rows for the storage rules.
#pragma once

#define MARKPROOF_STORAGE_RULES(ROW)
