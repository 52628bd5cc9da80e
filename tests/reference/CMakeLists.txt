markproof_tests(markproof::results)
target_sources(reference_test PRIVATE ../jobs/planted_codec.cpp)
