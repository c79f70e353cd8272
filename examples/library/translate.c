// Uses generated/ alone, as a monitor of your own would. Two pretend variants, x86_64 and arm,
// make a call; this compares the two, and gives the result of one to the other.
//
//   cc -std=c11 -iquote generated examples/library/translate.c $(find generated -name '*.c')
#include <stdio.h>
#include <string.h>

#include "isocall.h"

// A variant's memory. A real monitor would use process_vm_readv or copy_from_user.
struct variant {
    struct iso_memory memory; // first, so that its functions can find the rest
    uint8_t bytes[512];
    struct iso_scratch scratch;
    struct iso_call call;
};

static size_t accessible(uint64_t address, size_t size) {
    size_t end = sizeof((struct variant *)NULL)->bytes;
    return address > 0 && address < end ? iso_min(size, end - address) : 0;
}

static size_t read_memory(struct iso_memory *memory, uint64_t address, void *to, size_t size) {
    if ((size = accessible(address, size)))
        memcpy(to, ((struct variant *)memory)->bytes + address, size);
    return size;
}

static size_t write_memory(struct iso_memory *memory, uint64_t address, const void *from,
                           size_t size) {
    if ((size = accessible(address, size)))
        memcpy(((struct variant *)memory)->bytes + address, from, size);
    return size;
}

// Canonical items, kept in order. A real monitor would stream them instead.
struct tape {
    struct iso_stream stream; // first, as above
    size_t count, next;
    struct iso_item items[4];
    uint8_t data[4][256];
};

static enum iso_flow put(struct iso_stream *stream, const struct iso_item *item) {
    struct tape *tape = (struct tape *)stream;
    if (tape->count == ISO_COUNT(tape->items) || item->size > sizeof tape->data[0])
        return ISO_FLOW_STOP;
    tape->items[tape->count] = *item;
    tape->items[tape->count].data = memcpy(tape->data[tape->count], item->data, item->size);
    tape->count++;
    return ISO_FLOW_MORE;
}

static bool get(struct iso_stream *stream, struct iso_item *item) {
    struct tape *tape = (struct tape *)stream;
    if (tape->next == tape->count)
        return false;
    *item = tape->items[tape->next++];
    return true;
}

static bool are_equivalent(struct iso_call *first, struct iso_call *second) {
    struct tape ours = {.stream.put = put}, theirs = {.stream.put = put};
    bool is_equal = first->form->operation == second->form->operation &&
                    !memcmp(first->values, second->values, sizeof first->values) &&
                    iso_put_inputs(first, &ours.stream) == ISO_OK &&
                    iso_put_inputs(second, &theirs.stream) == ISO_OK && ours.count == theirs.count;
    for (size_t i = 0; is_equal && i < ours.count; i++)
        is_equal = iso_items_equal(&ours.items[i], &theirs.items[i]);
    return is_equal;
}

static void make_call(struct variant *variant, enum iso_abi_id abi,
                      struct iso_registers registers) {
    variant->memory = (struct iso_memory){read_memory, write_memory};
    variant->call = (struct iso_call){
        .abi = iso_abis[abi], .memory = &variant->memory, .scratch = &variant->scratch};
    registers.audit_arch = iso_abis[abi]->audit_arch;
    iso_decode(&variant->call, &registers);
    printf("%s on %s is %s\n", variant->call.syscall, iso_abis[abi]->name,
           iso_operations[variant->call.form->operation].name);
}

int main(void) {
    static struct variant leader, follower;
    strcpy((char *)leader.bytes + 8, "notes.txt");
    strcpy((char *)follower.bytes + 40, "notes.txt");
    make_call(&leader, ISO_ABI_X86_64, (struct iso_registers){.number = 4, .words = {8, 128}});
    make_call(&follower, ISO_ABI_ARM, (struct iso_registers){.number = 195, .words = {40, 256}});
    printf("equivalent: %d\n", are_equivalent(&leader.call, &follower.call));

    // The leader's kernel fills in a struct stat, and returns 0. Both ABIs have st_size at 48.
    iso_put(leader.bytes + 128 + 48, 8, 5000000000);
    iso_put(leader.bytes + 128 + 24, 4, 0100644); // st_mode, which arm has at 16
    struct tape outputs = {.stream = {put, get}};
    iso_collect_result(&leader.call, 0);
    if (iso_put_outputs(&leader.call, &outputs.stream) != ISO_OK ||
        iso_deliver(&follower.call, leader.call.result, &outputs.stream) != ISO_OK)
        return 1;
    printf("the follower sees mode %o and size %llu\n",
           (unsigned)iso_get(follower.bytes + 256 + 16, 4),
           (unsigned long long)iso_get(follower.bytes + 256 + 48, 8));

    follower.bytes[40] = 'v';
    printf("with another path: %d\n", are_equivalent(&leader.call, &follower.call));
    return 0;
}
