/* The style sheet of every HTML report. The build makes the string from style.css. */
#ifndef CLC_TOOLS_COMMON_REPORT_STYLE_H
#define CLC_TOOLS_COMMON_REPORT_STYLE_H

extern const char clc_report_style[];

#endif
