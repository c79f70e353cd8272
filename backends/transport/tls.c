#include "tls.h"

#include <errno.h>
#include <linux/tls.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/hmac.h>
#include <openssl/ssl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hash.h"
#include "packets.h"

// The first is the one that Linux can take over, and both go with the key's hash function.
#define CIPHERS "TLS_AES_128_GCM_SHA256:TLS_CHACHA20_POLY1305_SHA256"

struct direction { // what the kernel needs, to carry on with it
    uint8_t secret[HASH_SIZE];
    uint64_t records;
};

struct tls {
    struct stream stream; // first, so that its functions can find the rest
    struct stream *inner;
    SSL *session;
    struct direction directions[2]; // by whether this side sends
};

static SSL_CTX *context;
static BIO_METHOD *over_stream;
static uint8_t shared_key[TLS_KEY_SIZE];
static char identity[32]; // with the version, which the preamble gives without any proof

static int write_inner(BIO *bio, const char *data, int size) {
    struct stream *inner = BIO_get_data(bio);
    ptrdiff_t moved = inner->send(inner, data, (size_t)size);
    BIO_clear_retry_flags(bio);
    if (moved == 0)
        BIO_set_retry_write(bio);
    return moved > 0 ? (int)moved : -1;
}

static int read_inner(BIO *bio, char *data, int size) {
    struct stream *inner = BIO_get_data(bio);
    ptrdiff_t moved = inner->receive(inner, data, (size_t)size);
    BIO_clear_retry_flags(bio);
    if (moved == 0)
        BIO_set_retry_read(bio);
    return moved > 0 ? (int)moved : -1;
}

static long control_inner(BIO *bio, int command, long number, void *pointer) {
    (void)bio, (void)number, (void)pointer;
    return command == BIO_CTRL_FLUSH;
}

static unsigned find_key(SSL *session, const char *name, unsigned char *key, unsigned room) {
    (void)session;
    if (!name || strcmp(name, identity) != 0 || room < sizeof shared_key)
        return 0;
    memcpy(key, shared_key, sizeof shared_key);
    return sizeof shared_key;
}

static unsigned offer_key(SSL *session, const char *hint, char *name, unsigned name_room,
                          unsigned char *key, unsigned room) {
    (void)hint;
    snprintf(name, name_room, "%s", identity);
    return find_key(session, name, key, room);
}

// A line is a label, the client's random bytes and a secret.
static void note_secret(const SSL *session, const char *line) {
    static const char labels[][sizeof "CLIENT_TRAFFIC_SECRET_0 "] = {"CLIENT_TRAFFIC_SECRET_0 ",
                                                                     "SERVER_TRAFFIC_SECRET_0 "};
    struct tls *tls = SSL_get_app_data(session);
    for (int is_servers = 0; is_servers < 2; is_servers++)
        if (!strncmp(line, labels[is_servers], strlen(labels[is_servers])))
            OPENSSL_hexstr2buf_ex(tls->directions[is_servers == SSL_is_server(session)].secret,
                                  HASH_SIZE, NULL, strrchr(line, ' ') + 1, '\0');
}

// Without tickets, only data is ever sent under those secrets.
static void count_record(int is_sent, int version, int kind, const void *data, size_t size,
                         SSL *session, void *unused) {
    (void)version, (void)unused;
    struct tls *tls = SSL_get_app_data(session);
    if (kind == SSL3_RT_INNER_CONTENT_TYPE && size == 1 &&
        *(const uint8_t *)data == SSL3_RT_APPLICATION_DATA)
        tls->directions[is_sent != 0].records++;
}

const char *tls_start(const uint8_t key[TLS_KEY_SIZE]) {
    memcpy(shared_key, key, sizeof shared_key);
    snprintf(identity, sizeof identity, "isocall-%d", ISO_PROTOCOL_VERSION);
    // A machine's configuration could load modules, which a static executable cannot.
    OPENSSL_init_ssl(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT, NULL);
    context = SSL_CTX_new(TLS_method());
    over_stream = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "stream");
    if (!context || !over_stream || !SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) ||
        !SSL_CTX_set_ciphersuites(context, CIPHERS) || !SSL_CTX_set_num_tickets(context, 0))
        return "OpenSSL cannot set up TLS 1.3";
    BIO_meth_set_write(over_stream, write_inner);
    BIO_meth_set_read(over_stream, read_inner);
    BIO_meth_set_ctrl(over_stream, control_inner);
    SSL_CTX_set_psk_client_callback(context, offer_key);
    SSL_CTX_set_psk_server_callback(context, find_key);
    SSL_CTX_set_keylog_callback(context, note_secret);
    SSL_CTX_set_msg_callback(context, count_record);
    SSL_CTX_set_mode(context, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
    SSL_CTX_clear_options(context, SSL_OP_ENABLE_MIDDLEBOX_COMPAT);
    return NULL;
}

static const char *explain(const struct tls *tls, int error) {
    int reason = ERR_GET_REASON(ERR_peek_error());
    if (error == SSL_ERROR_ZERO_RETURN)
        return STREAM_CLOSED;
    if (error != SSL_ERROR_SSL || (tls->inner->problem && reason == 0))
        return tls->inner->problem ? tls->inner->problem : STREAM_CLOSED;
    // Before 3.2, OpenSSL answers a wrong key with the last of these.
    if (reason == SSL_R_BINDER_DOES_NOT_VERIFY || reason == SSL_R_TLSV1_ALERT_DECRYPT_ERROR ||
        reason == SSL_R_SSLV3_ALERT_ILLEGAL_PARAMETER)
        return "it has another key";
    return SSL_get_finished(tls->session, NULL, 0) && SSL_get_peer_finished(tls->session, NULL, 0)
               ? "its TLS records are damaged"
               : "it did not prove by TLS 1.3 that it has the key";
}

static ptrdiff_t judge(struct tls *tls, int result, size_t moved) {
    if (result == 1)
        return (ptrdiff_t)moved;
    int error = SSL_get_error(tls->session, result);
    if (error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE)
        return 0;
    tls->stream.problem = explain(tls, error);
    ERR_clear_error();
    return STREAM_FAILED;
}

static ptrdiff_t tls_send(struct stream *stream, const void *data, size_t size) {
    struct tls *tls = (struct tls *)stream;
    size_t moved = 0;
    if (stream->problem)
        return STREAM_FAILED;
    int result = SSL_write_ex(tls->session, data, size, &moved);
    return judge(tls, result, moved);
}

static ptrdiff_t tls_receive(struct stream *stream, void *data, size_t size) {
    struct tls *tls = (struct tls *)stream;
    size_t moved = 0;
    if (stream->problem)
        return STREAM_FAILED;
    int result = SSL_read_ex(tls->session, data, size, &moved);
    return judge(tls, result, moved);
}

static struct stream_wait tls_wait(struct stream *stream, bool has_output) {
    const struct tls *tls = (struct tls *)stream;
    bool is_ready = SSL_is_init_finished(tls->session);
    return tls->inner->wait(tls->inner, is_ready ? has_output : SSL_want_write(tls->session));
}

static void tls_tend(struct stream *stream) {
    struct stream *inner = ((struct tls *)stream)->inner;
    if (inner->tend)
        inner->tend(inner);
}

// No alert is needed: the packets inside say for themselves whether the end has come too soon.
static void tls_close(struct stream *stream, bool is_last) {
    struct tls *tls = (struct tls *)stream;
    SSL_free(tls->session);
    tls->inner->close(tls->inner, is_last);
    free(tls);
}

struct stream *tls_wrap(struct stream *inner, bool is_client) {
    struct tls *tls = malloc(sizeof *tls);
    SSL *session = SSL_new(context);
    BIO *bio = BIO_new(over_stream);
    if (!tls || !session || !bio) {
        BIO_free(bio);
        SSL_free(session);
        free(tls);
        inner->close(inner, true);
        return NULL;
    }
    BIO_set_data(bio, inner);
    BIO_set_init(bio, 1);
    SSL_set_bio(session, bio, bio);
    // A server has no certificate and a client trusts none, so only the key can open a session.
    SSL_set_verify(session, is_client ? SSL_VERIFY_PEER : SSL_VERIFY_NONE, NULL);
    (is_client ? SSL_set_connect_state : SSL_set_accept_state)(session);
    *tls = (struct tls){{tls_send, tls_receive, tls_wait, tls_tend, tls_close, NULL},
                        .inner = inner,
                        .session = session};
    SSL_set_app_data(session, tls);
    return &tls->stream;
}

void tls_read_ahead(struct stream *stream) {
    SSL_set_read_ahead(((struct tls *)stream)->session, 1);
}

// HKDF-Expand-Label of RFC 8446, for at most one block and without a context.
static bool derive(const struct direction *direction, const char *label, uint8_t *to, size_t size) {
    uint8_t input[32] = {0, (uint8_t)size, (uint8_t)strlen(label)}, block[HASH_SIZE];
    size_t used = 3 + (size_t)snprintf((char *)input + 3, sizeof input - 3, "%s", label) + 1;
    input[used++] = 1;
    bool is_derived = HMAC(EVP_sha256(), direction->secret, HASH_SIZE, input, used, block, NULL);
    memcpy(to, block, size);
    return is_derived;
}

static bool set_keys(int socket, int option, const struct direction *direction) {
    struct tls12_crypto_info_aes_gcm_128 keys = {.info = {TLS_1_3_VERSION, TLS_CIPHER_AES_GCM_128}};
    uint8_t nonce[sizeof keys.salt + sizeof keys.iv];
    errno = ENOMEM;
    if (!derive(direction, "tls13 key", keys.key, sizeof keys.key) ||
        !derive(direction, "tls13 iv", nonce, sizeof nonce))
        return false;
    memcpy(keys.salt, nonce, sizeof keys.salt);
    memcpy(keys.iv, nonce + sizeof keys.salt, sizeof keys.iv);
    for (size_t i = 0; i < sizeof keys.rec_seq; i++)
        keys.rec_seq[i] = (uint8_t)(direction->records >> (8 * (sizeof keys.rec_seq - 1 - i)));
    return setsockopt(socket, SOL_TLS, option, &keys, sizeof keys) == 0;
}

int tls_hand_to_kernel(struct stream *stream) {
    const struct tls *tls = (struct tls *)stream;
    int socket = tls->inner->wait(tls->inner, false).event.fd;
    errno = EPROTO;
    bool is_handed =
        SSL_CIPHER_get_id(SSL_get_current_cipher(tls->session)) == TLS1_3_CK_AES_128_GCM_SHA256 &&
        !SSL_has_pending(tls->session) &&
        setsockopt(socket, IPPROTO_TCP, TCP_ULP, "tls", sizeof "tls") == 0 &&
        set_keys(socket, TLS_RX, &tls->directions[false]) &&
        set_keys(socket, TLS_TX, &tls->directions[true]);
    return is_handed ? socket : -1;
}
