#include "schema/secret.hpp"

#include <sodium.h>

#include "base/files.hpp"
#include "base/text.hpp"

namespace markproof::wire {

namespace {

constexpr std::size_t kMinSecretBytes = 16;

KeyPair derive_pair(std::string_view role, std::string_view secret) {
  const std::string input = fmt::format("markproof {} key\n{}", role, secret);
  unsigned char seed[crypto_box_SEEDBYTES];
  crypto_generichash(seed, sizeof seed, reinterpret_cast<const unsigned char*>(input.data()), input.size(), nullptr, 0);
  KeyPair pair{std::string(crypto_box_PUBLICKEYBYTES, '\0'), std::string(crypto_box_SECRETKEYBYTES, '\0')};
  crypto_box_seed_keypair(reinterpret_cast<unsigned char*>(pair.public_key.data()),
                          reinterpret_cast<unsigned char*>(pair.secret_key.data()), seed);
  return pair;
}

}  // namespace

Result<Keys> read_secret(const std::filesystem::path& file) {
  const std::string content = TRY(read_file(file, std::size_t{1} << 20));
  std::string_view secret = content;
  if (secret.starts_with(kByteOrderMark)) secret.remove_prefix(kByteOrderMark.size());
  secret = trim(secret);
  if (secret.size() < kMinSecretBytes) {
    return fail("the secret in {} is shorter than {} bytes; make one with `openssl rand -hex 32`", file.string(),
                kMinSecretBytes);
  }
  if (sodium_init() < 0) return fail("cannot start libsodium");
  return Keys{derive_pair("coordinator", secret), derive_pair("worker", secret)};
}

}  // namespace markproof::wire
