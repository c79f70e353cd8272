#include "internal.h"
#include "wire.h"

uint64_t iso_take_ticket(struct iso_thread *thread) {
    return ++iso_variant(thread)->order.reached;
}

bool iso_catch_up(struct iso_thread *thread) {
    const struct iso_split *split = iso_variant(thread)->split;
    if (!split || split->catch_up(thread->task))
        return true;
    if (!iso_has_died(thread))
        iso_side_did(&iso_diverge(thread, 1, "one variant fell too far behind")->other,
                     "did not match an earlier call within --lag");
    return false;
}

bool iso_await_tickets(struct iso_thread *thread, uint64_t last) {
    struct iso_variant *variant = iso_variant(thread);
    for (uint64_t waited_ms = 0; variant->order.reached < last;) {
        variant->order.sleepers++;
        bool is_woken = variant->backend->sleep(thread->task, ISO_SLICE_MS);
        variant->order.sleepers--;
        if (is_woken)
            continue;
        if (iso_has_died(thread))
            return false;
        if (iso_has_lagged(thread, &waited_ms)) {
            iso_side_did(&iso_diverge(thread, ISO_LEADER, "one variant fell too far behind")->other,
                         "made a call in another thread first, which was not matched within --lag");
            return false;
        }
    }
    return true;
}

static bool take_bit(struct iso_order *order, uint64_t ticket) {
    uint8_t *byte = &order->early[ticket % ISO_ORDER_WINDOW / 8], bit = 1U << (ticket % 8);
    bool was_set = *byte & bit;
    *byte &= (uint8_t)~bit;
    return was_set;
}

void iso_pass_ticket(struct iso_thread *thread) {
    struct iso_order *order = &iso_variant(thread)->order;
    uint64_t ticket = thread->ticket;
    if (ticket <= order->reached ||
        !iso_await_tickets(thread, ticket - iso_min(ticket, ISO_ORDER_WINDOW)))
        return;
    thread->ticket = 0;
    order->early[ticket % ISO_ORDER_WINDOW / 8] |= 1U << (ticket % 8);
    while (take_bit(order, order->reached + 1))
        order->reached++;
    if (order->sleepers > 0 && order->reached >= ticket)
        iso_backend(thread)->wake_all(thread->task);
}
