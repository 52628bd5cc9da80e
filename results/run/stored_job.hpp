// What a run's files keep of its job. A command line may hold a secret, and a file that passes is nobody's business.
#pragma once

#include <set>

#include "jobs/job.hpp"

namespace markproof {

// Puts the word COMMAND in place of each command, among the words of a command line.
void hide_commands(std::vector<std::string>& words);

// The job without its commands, and without the text of users' files. Once the run has ended, `failing` names the files
// that have findings, whose text it keeps.
Job job_to_store(Job job, const std::set<std::string>* failing);

// Takes in the files that the job of another shard has kept.
void add_kept_files(Job& job, const Job& shard);

}  // namespace markproof
