/* In an app that was built with ThreadSanitizer, that sees the capture library's calls of memcpy()
 * and free() but not the atomics that order them, and would report races that are none. */
const char *__tsan_default_suppressions(void);

const char *__tsan_default_suppressions(void)
{
    return "race:libclcapture.so\n";
}
