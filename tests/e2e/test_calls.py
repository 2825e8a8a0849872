"""What is recorded of a call's arguments, and how `clinspect calls` shows it."""
# labels: sanitize
import json
import re

import harness


def named(calls, function, **arguments):
    return [call for call in calls if call["function"] == function
            and all(call["args"][name] == value for name, value in arguments.items())]


class Values(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        space = cls.shared_workspace()
        cls.captured = space.capture(harness.app("api/values"))
        cls.recorded = space.calls(cls.captured.path)

    def last(self, function, **arguments):
        return named(self.recorded, function, **arguments)[-1]

    def info(self, name):
        return self.last("clGetDeviceInfo", param_name=name)["args"]

    def test_calls_have_ids_threads_and_times(self):
        self.assertEqual([call["id"] for call in self.recorded], list(range(len(self.recorded))))
        starts = [call["start_ns"] for call in self.recorded]
        self.assertEqual(starts, sorted(starts))
        for call in self.recorded:
            self.assertLessEqual(call["start_ns"], call["end_ns"])
            self.assertEqual((call["process"], call["thread"]), (0, self.recorded[0]["thread"]))

    def test_query_results_are_typed_and_cut_to_what_was_written(self):
        name, sizes = self.captured.stdout.splitlines()
        self.assertEqual(self.info("CL_DEVICE_NAME")["param_value"], name)
        self.assertIsNone(self.info("CL_DEVICE_NAME")["param_value_size_ret"])
        limits = self.info("CL_DEVICE_MAX_WORK_ITEM_SIZES")
        self.assertEqual(limits["param_value"], [int(size) for size in sizes.split()])
        self.assertEqual(limits["param_value_size_ret"], 24)
        self.assertIn("CL_DEVICE_TYPE_CPU", self.info("CL_DEVICE_TYPE")["param_value"])
        self.assertIn({"name": "cl_khr_fp64", "version": "1.0.0"},
                      self.info("CL_DEVICE_EXTENSIONS_WITH_VERSION")["param_value"])
        found = self.last("clGetDeviceIDs")["args"]
        self.assertEqual(found["devices"], [limits["device"]])
        self.assertEqual(self.info("CL_DEVICE_PLATFORM")["param_value"], found["platform"])
        formats = self.last("clGetSupportedImageFormats")["args"]["image_formats"]
        self.assertEqual(len(formats), 2)
        self.assertRegex(formats[1]["image_channel_order"], "^CL_")

    def test_property_lists(self):
        platform = self.last("clGetDeviceIDs")["args"]["platform"]
        self.assertRegex(platform, r"^#\d+$")
        for function, expected in (
                ("clCreateContextFromType", ["CL_CONTEXT_PLATFORM", platform, 0]),
                ("clCreateCommandQueueWithProperties", ["CL_QUEUE_PROPERTIES", 0, 0]),
                ("clCreateSubDevices", ["CL_DEVICE_PARTITION_BY_COUNTS", 1, 0, 0])):
            self.assertEqual(self.last(function)["args"]["properties"], expected)

    def test_flags_structs_and_patterns(self):
        buffer = self.last("clCreateBuffer", size=96)
        self.assertEqual(buffer["args"]["flags"], "CL_MEM_READ_ONLY|CL_MEM_COPY_HOST_PTR")
        part = self.last("clCreateSubBuffer", buffer=buffer["result"])
        self.assertEqual(part["args"]["buffer_create_info"], {"origin": 0, "size": 32})
        image = self.last("clCreateImage")["args"]
        self.assertEqual(image["image_format"], {"image_channel_order": "CL_RGBA",
                                                 "image_channel_data_type": "CL_UNSIGNED_INT8"})
        self.assertEqual(image["image_desc"]["image_height"], 2)
        self.assertEqual(self.last("clEnqueueFillBuffer")["args"]["pattern"], "efbe")
        self.assertEqual(self.last("clEnqueueMapImage")["args"]["image_row_pitch"], 16)

    def test_events_are_the_same_objects_wherever_they_appear(self):
        first = self.last("clEnqueueFillBuffer")["args"]["event"]
        fill = self.last("clEnqueueFillImage")["args"]
        self.assertRegex(first, r"^#\d+$")
        self.assertEqual((fill["event_wait_list"], fill["region"]), ([first], [2, 2, 1]))
        self.assertEqual(self.last("clWaitForEvents")["args"]["event_list"], [first, fill["event"]])

    def test_sources_and_kernel_arguments(self):
        source = self.last("clCreateProgramWithSource", count=2)
        self.assertEqual(source["args"]["strings"], ['// "one"\n', "// two\n"])
        buffers = [call["result"] for call in named(self.recorded, "clCreateBuffer", size=16)]
        values = [call["args"]["arg_value"] for call in named(self.recorded, "clSetKernelArg")]
        self.assertCountEqual(values, buffers + ["2a000000"])
        launch = self.last("clEnqueueNDRangeKernel")["args"]
        self.assertEqual((launch["global_work_size"], launch["global_work_offset"]), ([4], None))

    def test_failed_calls_keep_their_status_and_have_no_outputs(self):
        empty = self.last("clCreateBuffer", size=0)
        self.assertEqual((empty["status"], empty["result"], empty["args"]["errcode_ret"]),
                         ("CL_INVALID_BUFFER_SIZE", None, None))
        self.assertIsNone(self.info("0x7777")["param_value"])
        binary = self.last("clCreateProgramWithBinary")["args"]
        self.assertEqual(binary["binaries"][0]["size"], 26)
        self.assertEqual(binary["binary_status"], ["CL_INVALID_BINARY"])

    def test_a_call_from_a_callback_is_recorded_inside_the_call_that_ran_it(self):
        inner = self.last("clGetDeviceInfo", param_name="CL_DEVICE_MAX_COMPUTE_UNITS")
        outer = self.last("clReleaseMemObject")
        self.assertLessEqual(outer["start_ns"], inner["start_ns"])
        self.assertLessEqual(inner["end_ns"], outer["end_ns"])

    def test_lines(self):
        lines = self.command("clinspect", "calls", self.captured.path).stdout.splitlines()
        self.assertEqual(len(lines), len(self.recorded))
        text = re.sub(r"#\d+", "#N", "\n".join(lines))
        self.assertIn("clSetKernelArg(kernel=#N, arg_index=2, arg_size=4, arg_value=<2a000000>) = "
                      "CL_SUCCESS <", text)
        self.assertIn(r'strings=["// \"one\"\n", "// two\n"], lengths=[9, 0]', text)
        self.assertIn("param_value=?, param_value_size_ret=?) = CL_INVALID_VALUE", text)
        self.assertIn("errcode_ret=NULL) = NULL, CL_INVALID_BUFFER_SIZE", text)

    def test_full_shortens_nothing(self):
        def line(function, *options):
            return self.command("clinspect", "calls", self.captured.path, "--function", function,
                                *options).stdout.splitlines()[-1]
        source = self.last("clCreateProgramWithSource")["args"]["strings"][0]
        self.assertNotIn(json.dumps(source), line("clCreateProgramWithSource"))
        self.assertIn(json.dumps(source), line("clCreateProgramWithSource", "--full"))

    def test_filters(self):
        path = self.captured.path
        self.assertEqual(self.calls(path, "--failed"),
                         [call for call in self.recorded if call["status"] != "CL_SUCCESS"])
        chosen = self.calls(path, "--function", "*Fill*", "--function", "clWaitForEvents")
        self.assertEqual([call["function"] for call in chosen],
                         ["clEnqueueFillBuffer", "clEnqueueFillImage", "clWaitForEvents"])
        thread = self.recorded[0]["thread"]
        self.assertEqual(self.calls(path, "--thread", thread), self.recorded)
        self.command("clinspect", "calls", path, "--thread", thread + 1, status=2)
        refused = self.command("clinspect", "calls", path, "--function", "clNothing", status=2)
        self.assertIn("no call matches", refused.stderr)


class BadPointers(harness.TestCase):
    def test_unreadable_memory_gets_the_drivers_error_and_is_recorded_as_an_address(self):
        app = harness.app("api/bad_pointers")
        captured = self.capture(app)
        self.assertEqual(captured.stdout, self.command(app).stdout)
        calls = self.calls(captured.path, "--failed")
        self.assertEqual(len(calls), len(captured.stdout.splitlines()))
        for index in (90, 91, 92, 93, 95):
            value = named(calls, "clSetKernelArg", arg_index=index)[0]["args"]["arg_value"]
            self.assertRegex(value, "^0x")
        self.assertTrue(named(calls, "clSetKernelArg", arg_index=94, arg_value="78" * 16))
        self.assertRegex(named(calls, "clCreateKernel")[0]["args"]["kernel_name"], "^0x")


if __name__ == "__main__":
    harness.main()
