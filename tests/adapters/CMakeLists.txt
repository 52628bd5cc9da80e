markproof_tests(markproof::codec)
