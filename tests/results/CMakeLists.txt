markproof_tests(markproof::coordinator)
