#include "bundle/overwrite.h"

#include "base/system.h"
#include "import/manifest.h"
#include "io/files.h"

bool ltc_output_is_input(const ltc_output *output) {
    return output->inputs && ltc_names_have_file(output->inputs, output->path);
}

bool ltc_output_is_taken(const ltc_output *output) {
    const ltc_path_info info = ltc_path_inspect(output->path);
    if (info.kind != LTC_PATH_FILE || info.size == 0)
        return false;
    if (!output->mark)
        return !ltc_file_has_checksum(output->path, output->checksum);
    char head[1024];
    return !ltc_file_find(output->path, output->mark, head, sizeof head);
}

ltcfit_status ltc_output_verify(const ltc_output *output, ltcfit_error *error) {
    if (ltc_output_is_input(output))
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "%s is an input, and is never written over; write elsewhere", output->path);
    if (!output->force && ltc_output_is_taken(output))
        return LTC_FAIL(error, LTCFIT_BAD_FILE,
                        "%s %s; move it, write elsewhere, or replace it with --force", output->path,
                        output->checksum ? "has been edited since ltcfit wrote it"
                                         : "exists, and nothing shows that this command wrote it");
    return LTCFIT_OK;
}

/* Whether the manifest in the path's folder is that file or lists it, or the file carries one. */
static bool is_part_of_table(const char *path) {
    char folder[LTC_PATH_SIZE], part[LTC_PATH_SIZE];
    LTC_OWNED ltc_manifest *manifest = NULL, *line = ltc_manifest_read_line(path);
    ltc_manifest_read(ltc_path_join(ltc_path_folder(path, folder), LTC_MANIFEST_NAME, part),
                      &manifest, NULL);
    bool is_part = line || (manifest && ltc_same_file(part, path));
    for (int i = 0; manifest && i < manifest->file_count; i++)
        is_part |= ltc_same_file(ltc_path_join(folder, manifest->files[i].name, part), path);
    return is_part;
}

ltcfit_status ltc_lone_output_verify(const ltc_output *output, ltcfit_error *error) {
    char resolved[LTC_PATH_SIZE];
    const bool linked = ltc_link_resolve(output->path, resolved, sizeof resolved);
    if (!ltc_output_is_input(output) && is_part_of_table(linked ? resolved : output->path))
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "%s is one of a table's files, and is never written over; write elsewhere",
                        output->path);
    return ltc_output_verify(output, error);
}
