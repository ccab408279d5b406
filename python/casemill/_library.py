"""casemill.h, for ctypes. Names are the header's, and tests/test_header.py compares the two."""

import ctypes
from ctypes import (
    POINTER,
    Structure,
    c_bool,
    c_char_p,
    c_double,
    c_int,
    c_int64,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)
from pathlib import Path
from typing import Any

CM_OK, CM_STOP, CM_NEGATIVE, CM_INVALID, CM_IO_ERROR, CM_OVER_LIMIT, CM_NO_MEMORY = range(7)
CM_NOTE, CM_WARNING, CM_ERROR = range(3)
CM_NULL, CM_TEXT, CM_BOOL, CM_INTEGER, CM_DECIMAL, CM_DATE, CM_JSON = range(7)
CM_SPEC, CM_PARAMS, CM_MACHINE = 1, 2, 4
CM_NO_VALUE = 2**32 - 1

WriteCallback = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t)


class cm_subject(Structure):
    _fields_ = (("role", c_char_p), ("name", c_char_p), ("detail", c_char_p))


class cm_message(Structure):
    _fields_ = (
        ("level", c_int),
        ("kind", c_char_p),
        ("text", c_char_p),
        ("file", c_char_p),
        ("line", c_uint32),
        ("column", c_uint32),
        ("excerpt", c_char_p),
        ("indent", c_uint32),
        ("subjects", POINTER(cm_subject)),
        ("subject_count", c_size_t),
    )


class cm_value(Structure):
    _fields_ = (
        ("text", c_char_p),
        ("type", c_int),
        ("decimals", c_uint32),
        ("number", c_int64),
        ("stands_for", c_uint32),
        ("negative", c_bool),
    )


class cm_column(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("description", c_char_p),
        ("type", c_int),
        ("expected", c_bool),
        ("values", POINTER(cm_value)),
        ("value_count", c_size_t),
        ("own_value_count", c_size_t),
    )


class cm_parameter(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("values", POINTER(c_char_p)),
        ("value_count", c_size_t),
        ("negative", POINTER(c_bool)),
        ("weights", POINTER(c_uint32)),
    )


class cm_combinations(Structure):
    _fields_ = (
        ("parameters", POINTER(c_uint32)),
        ("width", c_size_t),
        ("rows", POINTER(c_uint32)),
        ("row_count", c_size_t),
        ("forbidden", c_bool),
        ("label", c_char_p),
    )


class cm_output(Structure):
    _fields_ = (
        ("write", WriteCallback),
        ("context", c_void_p),
        ("name", c_char_p),
        ("room", c_uint64),
    )


class cm_field(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("value", c_char_p),
        ("expected", c_bool),
        ("any", c_bool),
        ("negative", c_bool),
    )


class cm_step(Structure):
    _fields_ = (("from", c_char_p), ("action", c_char_p), ("to", c_char_p), ("output", c_char_p))


class cm_step_detail(Structure):
    _fields_ = (("condition", c_char_p), ("refused", c_bool))


class cm_test(Structure):
    _fields_ = (
        ("id", c_uint64),
        ("name", c_char_p),
        ("fields", POINTER(cm_field)),
        ("field_count", c_size_t),
        ("steps", POINTER(cm_step)),
        ("step_count", c_size_t),
        ("details", POINTER(cm_step_detail)),
    )


class cm_figure(Structure):
    _fields_ = (("group", c_char_p), ("name", c_char_p), ("value", c_char_p))


class cm_measure(Structure):
    _fields_ = (("name", c_char_p), ("covered", c_uint64), ("total", c_uint64), ("promised", c_bool))


class cm_finding(Structure):
    _fields_ = (("kind", c_int), ("text", c_char_p))


class cm_report(Structure):
    _fields_ = (
        ("strategy", c_char_p),
        ("tests", c_char_p),
        ("complete", c_bool),
        ("finding_counts", c_uint64 * 4),
        ("steps", c_uint64),
        ("seconds", c_double),
    )


_pointer, _text, _size, _status = c_void_p, c_char_p, c_size_t, c_int

# The result, then the arguments.
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "cm_version": (_text,),
    "cm_job_new": (_pointer,),
    "cm_job_free": (None, _pointer),
    "cm_job_set": (_status, _pointer, _text, _text),
    "cm_job_set_suite": (_status, _pointer, _text, _pointer),
    "cm_job_cancel": (None, _pointer),
    "cm_job_summary": (_text, _pointer),
    "cm_job_error": (POINTER(cm_message), _pointer),
    "cm_job_message_at": (POINTER(cm_message), _pointer, _size),
    "cm_job_figure_at": (POINTER(cm_figure), _pointer, _size),
    "cm_job_report_at": (POINTER(cm_report), _pointer, _size),
    "cm_report_measure_at": (POINTER(cm_measure), _pointer, _size),
    "cm_report_finding_at": (POINTER(cm_finding), _pointer, _size),
    "cm_model_load": (_status, _pointer, _text, _pointer),
    "cm_model_parse": (_status, _pointer, _text, _pointer, _size, _pointer),
    "cm_model_build": (_status, _pointer, _text, _pointer, _size, _pointer, _size, _text, _pointer),
    "cm_model_free": (None, _pointer),
    "cm_model_kind": (c_int, _pointer),
    "cm_model_column_at": (POINTER(cm_column), _pointer, _size),
    "cm_file_open": (_status, _pointer, _text, _pointer),
    "cm_file_output": (POINTER(cm_output), _pointer),
    "cm_file_commit": (_status, _pointer),
    "cm_file_discard": (None, _pointer),
    "cm_generate": (_status, _pointer, _pointer, _pointer),
    "cm_generate_suite": (_status, _pointer, _pointer, _pointer),
    "cm_suite_new": (_status, _pointer, _pointer, _pointer),
    "cm_suite_load": (_status, _pointer, _pointer, _text, _pointer),
    "cm_suite_free": (None, _pointer),
    "cm_suite_add": (_status, _pointer, _pointer, _pointer, _size),
    "cm_suite_size": (_size, _pointer),
    "cm_suite_is_tabular": (c_bool, _pointer),
    "cm_suite_column_at": (POINTER(cm_column), _pointer, _size),
    "cm_suite_rows": (_size, _pointer, _size, _size, _pointer, _pointer),
    "cm_suite_test_at": (POINTER(cm_test), _pointer, _size),
    "cm_test_value": (cm_value, _pointer, _size),
    "cm_suite_write": (_status, _pointer, _pointer, _pointer),
    "cm_cursor_open": (_status, _pointer, _pointer, _pointer),
    "cm_cursor_next": (_status, _pointer, _pointer),
    "cm_cursor_close": (None, _pointer),
    "cm_count": (_status, _pointer, _pointer, _pointer),
    "cm_check": (_status, _pointer, _pointer),
    "cm_evaluate_tests": (_status, _pointer, _pointer, _pointer, _size, _pointer),
    "cm_coverage": (_status, _pointer, _pointer, _text, _pointer),
    "cm_coverage_of": (_status, _pointer, _pointer, _pointer, _pointer),
}


def _load() -> ctypes.CDLL:
    library = ctypes.CDLL(str(Path(__file__).with_name("libcasemill.so")))
    for name, (result, *arguments) in SIGNATURES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library


lib = _load()
