/* SHA-2 and SHA-3 from PQClean, BLAKE2b from libsodium, and BLAKE3. */
#include "blake3.h"
#include "crypto.h"
#include "crypto_generichash/blake2b/ref/blake2.h"
#include "fips202.h"
#include "sha2.h"

static size_t run_sha256(uint8_t *out, const uint8_t *in, size_t length, const uint8_t *key) {
    sha256(out, in, length);
    return 32;
}

static size_t run_sha512(uint8_t *out, const uint8_t *in, size_t length, const uint8_t *key) {
    sha512(out, in, length);
    return 64;
}

static size_t run_sha3(uint8_t *out, const uint8_t *in, size_t length, const uint8_t *key) {
    sha3_256(out, in, length);
    return 32;
}

static size_t run_blake2b(uint8_t *out, const uint8_t *in, size_t length, const uint8_t *key) {
    blake2b(out, in, NULL, BLAKE2B_OUTBYTES, length, 0);
    return BLAKE2B_OUTBYTES;
}

static size_t run_blake3(uint8_t *out, const uint8_t *in, size_t length, const uint8_t *key) {
    blake3_hasher hasher;
    blake3_hasher_init(&hasher);
    blake3_hasher_update(&hasher, in, length);
    blake3_hasher_finalize(&hasher, out, BLAKE3_OUT_LEN);
    return BLAKE3_OUT_LEN;
}

#define ABC "616263"

/* The vectors are NIST's examples, RFC 7693's, and the first of BLAKE3's own. */
const Algorithm algorithms[] = {
    {"sha256", run_sha256, "", ABC, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"},
    {"sha512", run_sha512, "", ABC,
     "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a"
     "2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f"},
    {"sha3-256", run_sha3, "", ABC, "3a985da74fe225b2045c172d6bd390bd855f086e3e9d525b46bfe24511431532"},
    {"blake2b", run_blake2b, "", ABC,
     "ba80a53f981c4d0d6a2797b69f12f6e94c212f14685ac4b74b12bb6fdbffa2d1"
     "7d87c5392aab792dc252d5de4533cc9518d38aa8dbf1925ab92386edd4009923"},
    {"blake3", run_blake3, "", "", "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262"},
    {0},
};
