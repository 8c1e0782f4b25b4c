#pragma once

#include <jansson.h>

/* As in jansson, a value is NULL if memory runs out. json_pack and these two pass that on, so one
 * check where a value is stored is enough. They take over the item, and return the container, or
 * release it and return NULL. */
json_t *ltc_json_push(json_t *array, json_t *item);
json_t *ltc_json_put(json_t *object, const char *key, json_t *item);
