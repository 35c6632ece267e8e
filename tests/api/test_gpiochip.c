// The Linux drivers over a kernel of this file's own, for what QEMU's hardware cannot show.
#include "gpiochip.h"

#include "support.h"

#include <asm/termbits.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/gpio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <kiln/port.h>

#include "uart_driver.h"

enum {
    BIAS = GPIO_V2_LINE_FLAG_BIAS_DISABLED | GPIO_V2_LINE_FLAG_BIAS_PULL_UP |
           GPIO_V2_LINE_FLAG_BIAS_PULL_DOWN
};

static const MachinePin pin = {.name = "GPIO4", .number = 4};

static struct {
    int events[2]; // a pipe, which stands for the line's request
    Watch *watch;
    uint64_t flags;
    int queued;
    int line_status; // negative for an adapter that does not tell
} kernel;

static char edges_seen[16];

// These two take the place of the C library's.
int ioctl(int fd, unsigned long request, ...) {
    va_list rest;
    va_start(rest, request);
    void *data = va_arg(rest, void *);
    va_end(rest);
    if (request == GPIO_V2_GET_LINE_IOCTL && pipe(kernel.events) == 0)
        ((struct gpio_v2_line_request *)data)->fd = kernel.events[0];
    if (request == GPIO_V2_LINE_SET_CONFIG_IOCTL)
        kernel.flags = ((struct gpio_v2_line_config *)data)->flags;
    if (request == TIOCOUTQ)
        *(int *)data = kernel.queued;
    if (request == TIOCSERGETLSR)
        *(int *)data = kernel.line_status;
    return request == TIOCSERGETLSR && kernel.line_status < 0 ? -1 : 0;
}

int open(const char *file, int oflag, ...) {
    return openat(AT_FDCWD, strcmp(file, "/dev/serial0") ? file : "/dev/null", oflag, 0666);
}

int gpiochip_open_line(const char *name, uint32_t *offset) {
    return open("/dev/null", O_RDONLY);
}

int gpiochip_watch(Watch *watch) {
    kernel.watch = watch;
    return 0;
}

void gpiochip_unwatch(Watch *watch) {
}

void machine_pin_report_edge(unsigned number, unsigned edge) {
    edges_seen[strlen(edges_seen)] = edge == MACHINE_RISING ? 'r' : 'f';
}

// The type of the pins that machine_pin_find() makes.
const KilnType machine_pin_type;

static void a_pull_is_left_alone_until_one_is_asked_for(void **state) {
    MachinePinConfig config = machine_pin_config(&pin);
    machine_pin_configure(&pin, config);
    assert_int_equal(kernel.flags & BIAS, 0);
    config.pull = MACHINE_PULL_NONE;
    machine_pin_configure(&pin, config);
    assert_int_equal(kernel.flags & BIAS, GPIO_V2_LINE_FLAG_BIAS_DISABLED);
}

static void queue_edge(uint32_t id, uint32_t number) {
    struct gpio_v2_line_event event = {.id = id, .seqno = number, .line_seqno = number};
    assert_int_equal(write(kernel.events[1], &event, sizeof event), sizeof event);
}

static const char *reported(void) {
    memset(edges_seen, 0, sizeof edges_seen);
    kernel.watch->ready(kernel.watch);
    return edges_seen;
}

static void edges_that_the_kernel_dropped_are_reported(void **state) {
    machine_pin_watch(&pin, MACHINE_BOTH_EDGES);
    queue_edge(GPIO_V2_LINE_EVENT_RISING_EDGE, 1);
    queue_edge(GPIO_V2_LINE_EVENT_RISING_EDGE, 5);
    queue_edge(GPIO_V2_LINE_EVENT_FALLING_EDGE, 8);
    assert_string_equal(reported(), "rfrfrfrf");

    queue_edge(GPIO_V2_LINE_EVENT_FALLING_EDGE, 20); // which watching anew forgets
    machine_pin_watch(&pin, MACHINE_RISING);
    queue_edge(GPIO_V2_LINE_EVENT_RISING_EDGE, 23);
    assert_string_equal(reported(), "rrr");
}

static void a_uart_is_idle_when_its_hardware_is(void **state) {
    MachineUart uart = {.baudrate = 1200, .bits = 8, .stop = 1};
    assert_int_equal(machine_uart_open(&uart), 0);
    kernel.queued = 1;
    kernel.line_status = TIOCSER_TEMT;
    assert_false(machine_uart_is_idle(&uart));
    kernel.queued = 0;
    assert_true(machine_uart_is_idle(&uart));
    kernel.line_status = 0;
    assert_false(machine_uart_is_idle(&uart));

    kernel.line_status = -1;
    uint64_t start = kiln_port_monotonic_ns();
    for (int i = 0; i < 3; i++)
        assert_true(machine_uart_send(&uart, 'x'));
    while (!machine_uart_is_idle(&uart)) {
    }
    assert_true(kiln_port_monotonic_ns() - start >= 3 * machine_uart_byte_ns(&uart));
    machine_uart_close(&uart);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pull_is_left_alone_until_one_is_asked_for),
        cmocka_unit_test(edges_that_the_kernel_dropped_are_reported),
        cmocka_unit_test(a_uart_is_idle_when_its_hardware_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
