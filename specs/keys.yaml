# The kernel's keyrings. Only the leader has keys, since only its calls use them.
version: 1

headers: [linux/keyctl.h]

flags:
  key-move-flags:
    names: [KEYCTL_MOVE_EXCL]

structs:
  key-exchange:
    native: keyctl_dh_params
    fields: {priv: i32, prime: i32, base: i32}
  public-key-abilities:
    native: keyctl_pkey_query
    fields:
      supported_ops: x32
      key_size: u32
      max_data_size: u16
      max_sig_size: u16
      max_enc_size: u16
      max_dec_size: u16
    unused: {__spare: Reserved space.}

calls:
  add_key:
    doc: Create or update a key in a keyring.
    args:
      type: string
      description: string
      payload: &payload {in: bytes, length: size, most: 1048575}
      size: size
      keyring: i32
    returns: i32
    effects: [changes-credentials]
    tier: high
    run: leader

  request_key:
    doc: Find a key, or have it made.
    args:
      type: string
      description: string
      callout: string
      keyring: i32
    returns: i32
    effects: [changes-credentials, executes-code]
    tier: high
    run: leader
    cases:
      - when: {callout: {is: 0}}
        effects: [changes-credentials]
        why: Without a callout, the kernel starts no program to make the key.

  keyctl:
    doc: Inspect, change or use a key.
    args:
      command: command
    returns: i32
    effects: [changes-credentials]
    tier: high
    run: leader
    unknown: EOPNOTSUPP
    commands:
      KEYCTL_GET_KEYRING_ID:
        doc: Find the id of a special keyring, and perhaps create it.
        args: {key: i32, create: i32}
      KEYCTL_JOIN_SESSION_KEYRING:
        doc: Join a session keyring, or start one.
        args: {name: string}
      KEYCTL_GET_PERSISTENT:
        doc: Link a user's persistent keyring into another.
        args: {user: uid, keyring: i32}
      KEYCTL_SET_REQKEY_KEYRING:
        doc: Choose the keyring that requested keys go to.
        args: {choice: i32}
      KEYCTL_SESSION_TO_PARENT:
        doc: Give the session keyring to the parent process.
        run: refuse
        errno: EPERM
        why: The parent could be a monitor.
      KEYCTL_UPDATE:
        doc: Replace a key's payload.
        args: {key: i32, payload: *payload, size: size}
      KEYCTL_REVOKE:
        doc: Revoke a key.
        args: {key: i32}
      KEYCTL_INVALIDATE:
        doc: Remove a key from every keyring.
        args: {key: i32}
      KEYCTL_CHOWN:
        doc: Set a key's owner and group.
        args: {key: i32, owner: uid, group: uid}
      KEYCTL_SETPERM:
        doc: Set a key's permissions.
        args: {key: i32, permissions: x32}
      KEYCTL_SET_TIMEOUT:
        doc: Set when a key expires.
        args: {key: i32, seconds: u32}
      KEYCTL_CLEAR:
        doc: Empty a keyring.
        args: {keyring: i32}
      KEYCTL_LINK:
        doc: Add a key to a keyring.
        args: {key: i32, keyring: i32}
      KEYCTL_UNLINK:
        doc: Take a key out of a keyring.
        args: {key: i32, keyring: i32}
      KEYCTL_MOVE:
        doc: Move a key between keyrings.
        args: {key: i32, source: i32, target: i32, flags: key-move-flags}
      KEYCTL_SEARCH:
        doc: Find a key below a keyring, and perhaps link it into another.
        args: {keyring: i32, type: string, description: string, target: i32}
      KEYCTL_RESTRICT_KEYRING:
        doc: Limit the keys that a keyring accepts.
        args: {keyring: i32, type: string, restriction: string}
      KEYCTL_WATCH_KEY:
        doc: Report a key's changes to a pipe, or stop.
        args: {key: i32, pipe: fd, watch: i32}
      KEYCTL_ASSUME_AUTHORITY:
        doc: Take on the making of a requested key.
        args: {key: i32}
      KEYCTL_INSTANTIATE:
        doc: Give a requested key its payload.
        args: {key: i32, payload: *payload, size: size, keyring: i32}
      KEYCTL_INSTANTIATE_IOV:
        doc: Give a requested key its payload, from several buffers.
        args: {key: i32, payload: {in: iovec, length: count}, count: u32, keyring: i32}
      KEYCTL_NEGATE:
        doc: Say that a requested key does not exist.
        args: {key: i32, seconds: u32, keyring: i32}
      KEYCTL_REJECT:
        doc: Make the requests for a key fail with an error.
        args: {key: i32, seconds: u32, error: errno, keyring: i32}
      KEYCTL_DESCRIBE:
        <<: &query {effects: [inspects], tier: moderate}
        doc: Read a key's type, owner, permissions and description.
        args:
          key: i32
          text: &whole {out: bytes, length: result, all-or-nothing: true}
          size: {capacity: text, type: u32, compared: true}
      KEYCTL_READ:
        doc: Read a key's payload, or the ids in a keyring.
        args: {key: i32, payload: *whole, size: {capacity: payload, compared: true}}
        effects: [reads]
        tier: moderate
      KEYCTL_GET_SECURITY:
        <<: *query
        doc: Read a key's security label.
        args:
          key: i32
          label: {out: bytes, length: result}
          size: {capacity: label, compared: true}
      KEYCTL_CAPABILITIES:
        <<: *query
        doc: Read which of these commands the kernel has.
        args: {abilities: {out: bytes, length: size}, size: size}
      KEYCTL_DH_COMPUTE:
        <<: &computation {effects: [reads], tier: moderate}
        doc: Compute a Diffie-Hellman secret, and perhaps derive a key from it.
        args:
          keys: {in: key-exchange}
          secret: {out: bytes, length: result}
          size: {capacity: secret, compared: true}
          derivation:
            unpack: keyctl_kdf_params
            optional: true
            fields:
              hashname: string
              otherinfo: {in: bytes, length: otherinfolen}
              otherinfolen: u32
              spare: {in: u32, length: 8, inline: true, field: __spare}
      KEYCTL_PKEY_QUERY:
        <<: *query
        doc: Read what an asymmetric key can do.
        args: {key: i32, zero: ulong, options: string, abilities: {out: public-key-abilities}}
      KEYCTL_PKEY_ENCRYPT:
        <<: *computation
        doc: Encrypt with an asymmetric key.
        args: &transformation
          parameters:
            unpack: keyctl_pkey_params
            fields:
              key_id: i32
              in_len: u32
              out_len: {capacity: output, type: u32, compared: true}
            unused: &spare {__spare: The kernel ignores it.}
          options: string
          input: {in: bytes, length: in_len}
          output: {out: bytes, length: result}
      KEYCTL_PKEY_DECRYPT:
        <<: *computation
        doc: Decrypt with an asymmetric key.
        args: *transformation
      KEYCTL_PKEY_SIGN:
        <<: *computation
        doc: Sign with an asymmetric key.
        args: *transformation
      KEYCTL_PKEY_VERIFY:
        <<: *computation
        doc: Check a signature with an asymmetric key.
        args:
          parameters:
            unpack: keyctl_pkey_params
            fields: {key_id: i32, in_len: u32, in2_len: u32}
            unused: *spare
          options: string
          input: {in: bytes, length: in_len}
          signature: {in: bytes, length: in2_len}
