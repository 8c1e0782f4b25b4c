#include "report_seal.h"

#include <inttypes.h>

#include "base/system.h"
#include "import/manifest.h"
#include "io/files.h"
#include "layout_options.h"
#include "report/study.h"

#define OPENING "<!-- checksums"

/* The page as it was written, whatever its line ends have become, up to its seal. Sets `seal` to
 * the checksums there, or to NULL. */
static ltc_text read_page(const char *path, char **seal) {
    ltc_text page = {0};
    *seal = NULL;
    if (ltc_path_inspect(path).kind != LTC_PATH_FILE ||
        ltc_file_read(path, LTC_MAX_FILE_BYTES, &page, NULL) != LTCFIT_OK)
        page.size = 0;
    if (page.size > 0) {
        page.size = ltc_undo_resaving(page.data, page.size, true);
        page.data[page.size] = '\0';
    }
    for (char *at = page.data; page.size > 0 && (at = strstr(at, OPENING));) {
        page.size = (size_t)(at - page.data);
        *seal = at += strlen(OPENING);
    }
    return page;
}

static void add_seal(ltc_text *page, report_files *files) {
    files->checksums[REPORT_PAGE] = ltc_checksum(page->data, page->size);
    ltc_text_puts(page, OPENING);
    for (size_t k = 0; k < REPORT_FILES; k++)
        ltc_text_printf(page, " %016" PRIx64, files->checksums[k]);
    ltc_text_puts(page, " -->\n");
}

void require_report_outputs(const arguments *call, report_files *files,
                            const ltcfit_names *inputs) {
    char *seal;
    ltc_text page = read_page(files->paths[REPORT_PAGE], &seal);
    for (size_t k = 0; seal && k < REPORT_FILES; k++)
        files->checksums[k] = strtoull(seal, &seal, 16);
    if (seal) { /* an unedited page is what sealing it again would give */
        add_seal(&page, files);
        files->checksums[REPORT_PAGE] = ltc_checksum(page.data, page.size);
    }
    ltc_text_free(&page);
    for (size_t k = 0; k < REPORT_FILES; k++)
        if (files->paths[k])
            require_writable(call,
                             (ltc_output){files->paths[k], files->checksums[k], .inputs = inputs});
}

void write_report(report_files *files) {
    for (size_t k = REPORT_CSV; k < REPORT_FILES; k++)
        if (files->paths[k])
            files->checksums[k] = ltc_checksum(files->texts[k].data, files->texts[k].size);
    add_seal(&files->texts[REPORT_PAGE], files);
    for (size_t k = 0; k < REPORT_FILES; k++)
        must(ltc_save_text(&files->texts[k], files->paths[k], LTCFIT_OK, &fault));
}
