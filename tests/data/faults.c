/* Makes a local disk misbehave as shared ones do, when it is preloaded. FAULT names the way:
 *
 *   stale      a name that was once found missing stays missing
 *   unasked    asking about a table by its name fails, and only opening it works
 *   threads=N  only N threads can be started
 *   memory     memory runs out while the draft of a table is written
 *   lock=N     locking fails with error N
 *   sync=N     syncing fails with error N
 *   read=TEXT  reading a file whose path has this text fails with EIO
 *   close=TEXT closing such a file fails with EIO
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(name) ((typeof(&name))dlsym(RTLD_NEXT, #name))
#define MOST_MISSES 1024

/* What follows this start of FAULT, or NULL if another fault is wanted. */
static const char *fault(const char *start) {
    const char *wanted = getenv("FAULT");
    return wanted && !strncmp(wanted, start, strlen(start)) ? wanted + strlen(start) : NULL;
}

static int has_path(int file, const char *text) {
    char link[64], path[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    return text && readlink(link, path, sizeof path - 1) > 0 && strstr(path, text);
}

static int fail(int error) {
    errno = error;
    return -1;
}

/* Notes whether a table is missing now, and tells whether it ever was. */
static int was_missing(const char *path) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static char *misses[MOST_MISSES];
    static int count;
    if (!fault("stale") || !path || !strstr(path, ".kbt")) return 0;
    pthread_mutex_lock(&lock);
    int missing = 0;
    for (int nth = 0; nth < count; nth++) missing |= !strcmp(misses[nth], path);
    if (!missing && count < MOST_MISSES && access(path, F_OK)) misses[count++] = strdup(path);
    pthread_mutex_unlock(&lock);
    return missing;
}

/* With CGROUP set, that folder stands for the root of version 2, and holds the process. */
static const char *in_cgroup(const char *path, char moved[4096]) {
    const char *folder = getenv("CGROUP"), *root = "/sys/fs/cgroup/";
    if (!folder || !path) return path;
    if (!strcmp(path, "/proc/self/cgroup")) snprintf(moved, 4096, "%s/listing", folder);
    else if (!strncmp(path, root, strlen(root))) snprintf(moved, 4096, "%s/%s", folder, path + strlen(root));
    else return path;
    return moved;
}

int statx(int folder, const char *path, int flags, unsigned mask, void *found) {
    if (fault("unasked") && path && strstr(path, ".kbt")) return fail(ESTALE);
    return was_missing(path) ? fail(ENOENT) : REAL(statx)(folder, path, flags, mask, found);
}

int open64(const char *path, int flags, unsigned mode) {
    char moved[4096];
    return was_missing(path) ? fail(ENOENT) : REAL(open64)(in_cgroup(path, moved), flags, mode);
}

int flock(int file, int operation) {
    return fault("lock=") ? fail(atoi(fault("lock="))) : REAL(flock)(file, operation);
}

int fsync(int file) {
    return fault("sync=") ? fail(atoi(fault("sync="))) : REAL(fsync)(file);
}

ssize_t read(int file, void *bytes, size_t count) {
    return has_path(file, fault("read=")) ? fail(EIO) : REAL(read)(file, bytes, count);
}

int close(int file) {
    int fails = has_path(file, fault("close="));
    int result = REAL(close)(file);
    return fails ? fail(EIO) : result;
}

int pthread_create(pthread_t *id, const pthread_attr_t *how, void *(*run)(void *), void *with) {
    static _Atomic int started;
    if (fault("threads=") && started++ >= atoi(fault("threads="))) return EAGAIN;
    return REAL(pthread_create)(id, how, run, with);
}

ssize_t pwrite64(int file, const void *bytes, size_t count, off64_t offset) {
    if (fault("memory") && has_path(file, ".draft-")) {
        /* What Rust does when an allocation fails. */
        errno = ENOMEM;
        abort();
    }
    return REAL(pwrite64)(file, bytes, count, offset);
}
