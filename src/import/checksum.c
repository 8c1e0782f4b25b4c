#include "base/system.h"
#include "import/manifest.h"

static uint64_t mix(uint64_t sum, uint64_t word) {
    sum = (sum ^ word) * 0x9e3779b97f4a7c15ULL;
    return sum ^ sum >> 32;
}

/* A checksum mixes the size, then each whole word, then the rest of the bytes. */
static uint64_t mix_words(uint64_t sum, const char *bytes, size_t size, bool and_rest) {
    uint64_t word;
    for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        sum = mix(sum, word);
    }
    word = 0;
    memcpy(&word, bytes, size);
    return and_rest ? mix(sum, word) : sum;
}

uint64_t ltc_checksum(const void *bytes, size_t size) {
    return mix_words(mix(0, size), bytes, size, true);
}

size_t ltc_undo_resaving(char *text, size_t size, bool is_start) {
    size_t kept = 0;
    const bool marked = is_start && size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0;
    for (size_t i = marked ? 3 : 0; i < size; i++)
        if (text[i] != '\r')
            text[kept++] = text[i];
    return kept;
}

/* The checksum of a file that is taken to have `*size` bytes, which is then set to the true count.
 */
static bool read_checksum(const char *path, bool resaved, uint64_t *size, uint64_t *sum) {
    FILE *file = ltc_file_open(path, LTC_OPEN_READ);
    if (!file)
        return false;
    char buffer[1 << 15];
    size_t held = 0;
    *sum = mix(0, *size);
    *size = 0;
    for (size_t count; (count = fread(buffer + held, 1, sizeof buffer - held, file)) > 0;) {
        const size_t kept =
            held + (resaved ? ltc_undo_resaving(buffer + held, count, !*size) : count);
        *size += kept - held;
        *sum = mix_words(*sum, buffer, kept, false);
        held = kept % sizeof *sum;
        memmove(buffer, buffer + kept - held, held);
    }
    *sum = mix_words(*sum, buffer, held, true);
    const bool whole = !ferror(file);
    fclose(file);
    return whole;
}

bool ltc_file_checksum(const char *path, uint64_t *checksum) {
    ltc_path_info info = ltc_path_inspect(path);
    return info.kind == LTC_PATH_FILE && read_checksum(path, false, &info.size, checksum);
}

bool ltc_file_has_checksum(const char *path, uint64_t checksum) {
    uint64_t size = 0, sum;
    if (ltc_path_inspect(path).size > LTC_MAX_FILE_BYTES || !ltc_file_checksum(path, &sum))
        return false;
    for (int pass = 0; pass < 2 && sum != checksum; pass++) /* the first only finds the size */
        if (!read_checksum(path, true, &size, &sum))
            return false;
    return sum == checksum;
}
