#include "exchange.h"

#include <time.h>

static void unlock_and_wake(Exchange *exchange) {
    pthread_cond_signal(&exchange->woken);
    pthread_mutex_unlock(&exchange->lock);
}

// The fresh picture goes on, and its receiver's old one comes back to be filled again.
static void hand_over(Picture *from, Picture *to) {
    if (!from->fresh) return;
    Picture spare = *to;
    *to = *from;
    *from = spare;
    from->fresh = false;
}

void exchange_wish(Exchange *exchange, const Wish *wish) {
    pthread_mutex_lock(&exchange->lock);
    exchange->wish = *wish;
    unlock_and_wake(exchange);
}

// A slider or the pointer sends a value for each of the window's frames, and only the last matters.
static bool supersedes(const Request *request, const Request *earlier) {
    return (request->kind == REQUEST_SET_MATERIAL || request->kind == REQUEST_SET_LIGHT ||
            request->kind == REQUEST_HOVER) &&
           request->kind == earlier->kind && request->index == earlier->index;
}

bool exchange_request(Exchange *exchange, const Request *request) {
    pthread_mutex_lock(&exchange->lock);
    if (exchange->sent > exchange->taken &&
        supersedes(request, &exchange->requests[(exchange->sent - 1) % MOST_REQUESTS]))
        exchange->sent--;
    bool room = exchange->sent - exchange->taken < MOST_REQUESTS;
    if (room) exchange->requests[exchange->sent++ % MOST_REQUESTS] = *request;
    unlock_and_wake(exchange);
    return room;
}

bool exchange_read(Exchange *exchange, Report *report, Picture *picture) {
    pthread_mutex_lock(&exchange->lock);
    *report = exchange->report;
    hand_over(&exchange->picture, picture);
    bool idle = report->handled == exchange->sent;
    pthread_mutex_unlock(&exchange->lock);
    return idle;
}

void exchange_close(Exchange *exchange) {
    pthread_mutex_lock(&exchange->lock);
    exchange->closing = true;
    unlock_and_wake(exchange);
}

bool exchange_await(Exchange *exchange, Wish *wish, double seconds) {
    const long billion = 1'000'000'000;
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    long nanoseconds = deadline.tv_nsec + (long)(seconds * (double)billion);
    deadline = (struct timespec){deadline.tv_sec + nanoseconds / billion, nanoseconds % billion};

    pthread_mutex_lock(&exchange->lock);
    if (seconds > 0 && !exchange->closing && exchange->wish.revision == wish->revision &&
        exchange->taken == exchange->sent)
        pthread_cond_clockwait(&exchange->woken, &exchange->lock, CLOCK_MONOTONIC, &deadline);
    *wish = exchange->wish;
    bool open = !exchange->closing;
    pthread_mutex_unlock(&exchange->lock);
    return open;
}

bool exchange_take(Exchange *exchange, Request *request) {
    pthread_mutex_lock(&exchange->lock);
    bool waiting = exchange->taken < exchange->sent;
    if (waiting) *request = exchange->requests[exchange->taken++ % MOST_REQUESTS];
    pthread_mutex_unlock(&exchange->lock);
    return waiting;
}

void exchange_publish(Exchange *exchange, const Report *report, Picture *picture) {
    pthread_mutex_lock(&exchange->lock);
    exchange->report = *report;
    hand_over(picture, &exchange->picture);
    pthread_mutex_unlock(&exchange->lock);
    exchange->wake_window();
}
