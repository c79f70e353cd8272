// The packets between two monitors, as docs/protocol.md describes them. Integers are little-endian.
#ifndef ISOCALL_PACKETS_H
#define ISOCALL_PACKETS_H

#include <stdint.h>

enum {
    // Raise it with any change to the packets, the frames (wire.h) or the plans in them.
    ISO_PROTOCOL_VERSION = 1,
    ISO_MAX_PACKET = 32768,  // bytes after the header, once the run has started
    ISO_WINDOW = 256 * 1024, // bytes of a link that may be sent and not yet credited
};

enum iso_lane { // the two streams
    ISO_LANE_CONTROL,
    ISO_LANE_DATA,
    ISO_LANES,
};

enum iso_packet_kind {
    ISO_PACKET_HEARTBEAT, // on either lane; on that for control, its number is 1 while suspended

    // The data lane. The number is a link's.
    ISO_PACKET_OPEN, // from the leader, with the thread's id
    ISO_PACKET_DATA,
    ISO_PACKET_CREDIT, // with a count of bytes
    ISO_PACKET_CLOSE,

    // The control lane. The number is a thread's id.
    ISO_PACKET_ABORT,
    ISO_PACKET_FAREWELL, // from a follower whose variant is gone; after an abort, with a testimony

    ISO_PACKET_FIRST_OF_HANDSHAKE = 16,
};

struct iso_packet_header {
    uint8_t kind, size[3], number[4];
};

#endif
