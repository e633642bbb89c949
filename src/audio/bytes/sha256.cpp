// OpenSSL 3's newer interface reads a configuration file and loads providers before it hashes a byte.
#define OPENSSL_SUPPRESS_DEPRECATED

#include "audio/bytes/sha256.h"

#include <fmt/core.h>

// libmd has the same functions.
#ifdef MIXDOWN_BUNDLED
#include <sha256.h>
#else
#include <openssl/sha.h>
#endif

#include <array>
#include <vector>

#include "audio/bytes/bytes.h"

namespace mixdown::audio {

struct Sha256::State : SHA256_CTX {};

Sha256::Sha256() : state_(std::make_unique<State>()) { SHA256_Init(state_.get()); }
Sha256::Sha256(Sha256&&) noexcept = default;
Sha256& Sha256::operator=(Sha256&&) noexcept = default;
Sha256::~Sha256() = default;

void Sha256::update(std::span<const std::byte> bytes) {
    SHA256_Update(state_.get(), reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

std::string Sha256::hex() const {
    SHA256_CTX ending = *state_;
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    SHA256_Final(digest.data(), &ending);
    std::string text;
    for (const unsigned byte : digest) text += fmt::format("{:02x}", byte);
    return text;
}

std::string file_digest(const Path& path) {
    const Bytes bytes = Bytes::of_file(path);
    std::vector<std::byte> piece(std::size_t{64} << 10);
    Sha256 hash;
    for (std::int64_t at = 0; at < bytes.size; at += std::ssize(piece)) {
        hash.update(std::span(piece).first(bytes.read(at, piece)));
    }
    return hash.hex();
}

}  // namespace mixdown::audio
