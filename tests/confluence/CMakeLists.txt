markproof_tests(markproof::jobs)
