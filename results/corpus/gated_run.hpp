#pragma once
#include "results/corpus/corpus_run.hpp"
namespace markproof::corpus {
using GatedRun = CorpusRun;
}
