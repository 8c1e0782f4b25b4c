/* Users' text, made safe for the files that carry it. */
#ifndef LTC_IO_NOTES_H
#define LTC_IO_NOTES_H

#include "base/text.h"

/* Appends `note` as valid UTF-8 whose only control character is the line feed. */
void ltc_write_note(ltc_text *out, const char *note);

/* Appends each line of `note`, which may be NULL, behind `marker`, such as "// " or "# ". Nothing
 * in the note can end the comment or extend it, even inside a block comment or a script element. */
void ltc_write_comment(ltc_text *out, const char *marker, const char *note);

#endif
