/* names.h: the frames of JFR's methods and classes, named as fgraph's own recorder names them. */
#ifndef FG_JFR_NAMES_H
#define FG_JFR_NAMES_H

#include "symbol/frame_builder.h"

/* The texts are as the file has them: "java/lang/String", "charAt" and "(I)C". */
struct fg_jfr_method {
    struct fg_text class, name, descriptor;
    bool is_in_kernel;
};

fg_frame_id fg_jfr_method_frame(struct fg_frame_builder *builder, struct fg_jfr_method method);

/* The frame of the class that was allocated or locked, such as "String[]". */
fg_frame_id fg_jfr_class_frame(struct fg_frame_builder *builder, struct fg_text class);

#endif
