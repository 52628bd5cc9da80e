// Runs in the portable build's process before main(). The launcher has the loader preload it.
#include <nss.h>

#include "loader_variables.hpp"

namespace {

[[gnu::constructor]] void start_up() {
  for (const auto& [name, hidden] : markproof::kLoaderVariables) markproof::rename_variable(hidden, name);

  // The host's nsswitch.conf may name plug-ins, which are built for the host's glibc. These two are part of ours.
  __nss_configure_lookup("hosts", "files dns");
  for (const char* database : {"passwd", "group", "services"}) __nss_configure_lookup(database, "files");
}

}  // namespace
