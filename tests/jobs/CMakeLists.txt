markproof_tests(markproof::results)
