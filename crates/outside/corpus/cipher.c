/* Bitsliced AES from PQClean, and ChaCha20, Salsa20 and Poly1305 from libsodium. */
#include "aes.h"
#include "crypto.h"
#include "crypto_onetimeauth_poly1305.h"
#include "crypto_stream_chacha20.h"
#include "crypto_stream_salsa20.h"

static const uint8_t nonce[8];

static size_t run_aes128(uint8_t *out, const uint8_t *in, size_t length, const uint8_t *key) {
    aes128ctx context;
    aes128_ecb_keyexp(&context, key);
    aes128_ecb(out, in, length / AES_BLOCKBYTES, &context);
    aes128_ctx_release(&context);
    return length;
}

static size_t run_aes256(uint8_t *out, const uint8_t *in, size_t length, const uint8_t *key) {
    aes256ctx context;
    aes256_ecb_keyexp(&context, key);
    aes256_ecb(out, in, length / AES_BLOCKBYTES, &context);
    aes256_ctx_release(&context);
    return length;
}

static size_t run_chacha20(uint8_t *out, const uint8_t *in, size_t length, const uint8_t *key) {
    crypto_stream_chacha20_xor(out, in, length, nonce, key);
    return length;
}

static size_t run_salsa20(uint8_t *out, const uint8_t *in, size_t length, const uint8_t *key) {
    crypto_stream_salsa20_xor(out, in, length, nonce, key);
    return length;
}

static size_t run_poly1305(uint8_t *out, const uint8_t *in, size_t length, const uint8_t *key) {
    crypto_onetimeauth_poly1305(out, in, length, key);
    return crypto_onetimeauth_poly1305_BYTES;
}

#define ZEROS "0000000000000000000000000000000000000000000000000000000000000000"

/* The vectors are those of FIPS 197 (C.1, C.3), RFC 8439 (A.1, 2.5.2), and eSTREAM (set 1, vector 0). */
const Algorithm algorithms[] = {
    {"aes128", run_aes128, "000102030405060708090a0b0c0d0e0f", "00112233445566778899aabbccddeeff",
     "69c4e0d86a7b0430d8cdb78070b4c55a"},
    {"aes256", run_aes256, "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f",
     "00112233445566778899aabbccddeeff", "8ea2b7ca516745bfeafc49904b496089"},
    {"chacha20", run_chacha20, "", ZEROS, "76b8e0ada0f13d90405d6ae55386bd28bdd219b8a08ded1aa836efcc8b770dc7"},
    {"poly1305", run_poly1305, "85d6be7857556d337f4452fe42d506a80103808afb0db2fd4abff6af4149f51b",
     "43727970746f6772617068696320466f72756d2052657365617263682047726f7570", "a8061dc1305136c6c22b8baf0c0127a9"},
    {"salsa20", run_salsa20, "80", ZEROS, "e3be8fdd8beca2e3ea8ef9475b29a6e7003951e1097a5c38d23b7a5fad9f6844"},
    {0},
};
