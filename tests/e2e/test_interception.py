"""The ways into an app: as a layer, as a stand-in for the loader, and beside the user's own."""
import json
import re
from pathlib import Path

import harness

LIBRARY = harness.LIB / "libclcapture.so"
STAND_IN = harness.LIB / "standin" / "libOpenCL.so.1"
BASIC = harness.app("basic")
WITHOUT_LAYER = ("env", "-u", "OPENCL_LAYERS")
WITHOUT_STAND_IN = ("env", "-u", "LD_LIBRARY_PATH")
# Where the headers' names for parameters are not the specification's.
SPEC_NAMES = {"arg_indx": "arg_index"}


class Case(harness.TestCase):
    def functions(self, *argv, name="capture", **options):
        self.captured = self.capture(*argv, name=name, **options)
        return [call["function"] for call in self.calls(self.captured.path)]

    def loader(self):
        return re.search(r"libOpenCL.so.1 => (\S+)", self.command("ldd", BASIC).stdout).group(1)

    def exports(self, library):
        lines = self.command("nm", "-D", "--defined-only", library).stdout.splitlines()
        return {line.split()[2] for line in lines if line.split()[1] != "A"}


class EveryFunction(Case):
    def check(self, *prefix):
        script = (harness.PYTHON, Path(__file__).with_name("call_every_function.py"))
        captured = self.capture(*prefix, *script)
        self.assertEqual(captured.stdout, self.command(*script).stdout)
        made = [json.loads(line) for line in captured.stdout.splitlines()]
        recorded = self.calls(captured.path)[1:]
        self.assertGreater(len(made), 120)
        self.assertEqual([call["function"] for call in recorded], [name for name, _, _ in made])
        for call, (name, passed, status) in zip(recorded, made):
            self.assertEqual(list(call["args"]), [SPEC_NAMES.get(key, key) for key in passed], name)
            for shown, value in zip(call["args"].values(), passed.values()):
                if value is None or not str(shown).startswith("CL_"):
                    self.assertEqual(shown and int(str(shown), 0), value, name)
            if status is not None:
                self.assertEqual(call["status"] == "CL_SUCCESS", status == 0, name)

    def test_through_the_layer(self):
        self.check(*WITHOUT_STAND_IN)

    def test_through_the_stand_in(self):
        self.check(*WITHOUT_LAYER)


class WaysIn(Case):
    def test_each_way_records_each_call_once(self):
        both = self.functions(BASIC, 2)
        self.assertEqual(both.count("clEnqueueNDRangeKernel"), 2)
        self.assertEqual(self.functions(*WITHOUT_STAND_IN, BASIC, 2, name="layer"), both)
        self.assertEqual(self.functions("env", f"OPENCL_LAYERS={LIBRARY}:{LIBRARY}", BASIC, 2,
                                        name="twice"), both)
        self.assertEqual(self.functions(*WITHOUT_LAYER, BASIC, 2, name="stand-in"), both)
        self.assert_all_match(self.captured.path, count=2)

    def test_a_library_that_has_no_layers_and_calls_its_own_entry_points(self):
        oclgrind = next(Path("/usr/lib").glob("**/oclgrind/liboclgrind-rt.so"))
        functions = self.functions(BASIC, 2, env={"CLCAPTURE_OPENCL_LIBRARY": oclgrind})
        self.assertIn("Oclgrind", self.command("clinspect", self.captured.path).stdout)
        self.assertEqual(functions, self.functions(BASIC, 2, name="usual"))

    def test_the_loader_on_the_users_library_path_is_the_one_that_is_used(self):
        oclgrind = next(Path("/usr/lib").glob("**/oclgrind/liboclgrind-rt.so"))
        (self.dir / "libOpenCL.so.1").symlink_to(oclgrind)
        self.functions(BASIC, 1, env={"LD_LIBRARY_PATH": self.dir})
        self.assertIn("Oclgrind", self.command("clinspect", self.captured.path).stdout)

    def test_a_wrong_library_path_is_reported(self):
        for number, path in enumerate((self.dir / "missing.so", STAND_IN)):
            functions = self.functions(BASIC, 1, name=f"capture{number}",
                                       env={"CLCAPTURE_OPENCL_LIBRARY": path})
            self.assertIn(f"CLCAPTURE_OPENCL_LIBRARY is {path}", self.captured.stderr)
            self.assertIn("clEnqueueNDRangeKernel", functions)

    def test_the_users_layer_and_preload_still_see_the_app(self):
        functions = self.functions(BASIC, 1, options=["--memory", "none"], env={
            "OPENCL_LAYERS": harness.app("api/libuser_layer.so"),
            "LD_PRELOAD": harness.app("api/libuser_preload.so")})
        self.assertGreater(functions.count("clCreateBuffer"), 0)
        for who in ("layer", "preload"):
            self.assertEqual(self.captured.stderr.count(f"{who} saw clCreateBuffer"),
                             functions.count("clCreateBuffer"))

    def test_dlopen_dlclose_and_dlopen_again(self):
        ways = [((), "libOpenCL.so.1"), ((), self.loader()), (WITHOUT_LAYER, "libOpenCL.so")]
        for number, (prefix, library) in enumerate(ways):
            path = self.capture(*prefix, harness.app("api/reload"), library, name=f"c{number}").path
            calls = self.calls(path, "--function", "clCreateBuffer")
            self.assertEqual([(call["process"], call["args"]["size"]) for call in calls],
                             [(0, 1), (0, 2)])


class Extensions(Case):
    runtimes = ("pocl", "intel")

    def test_each_platform_gets_the_signature_that_it_has(self):
        captured = self.capture(harness.app("api/command_buffer"))
        self.assertCountEqual(captured.stdout.split(), ["old", "new"])
        fills = self.calls(captured.path, "--function", "clCommandFillBufferKHR")
        self.assertEqual(["new" if "properties" in call["args"] else "old" for call in fills],
                         captured.stdout.split())
        for call in fills:
            self.assertEqual([call["args"][name] for name in ("pattern", "offset", "size")],
                             ["07000000", 8, 16])
        summary = self.command("clinspect", captured.path).stdout
        self.assertIn("clIcdGetPlatformIDsKHR", summary)
        self.assertNotIn("clNoSuchFunction", summary)


class Symbols(Case):
    def test_the_libraries_export_only_their_entry_points(self):
        expected = {
            "libclcapture.so": """clGetLayerInfo clInitLayer clInitLayerWithProperties
                InitializeInjectionNvtx2
                ompt_start_tool clcapture_level_zero_start clcapture_marker_v1
                clcapture_stand_in_table clcapture_start_sampling clcapture_cuda_start
                clcapture_cuda_watch_compiler clcapture_python_ask clcapture_python_attach
                clcapture_python_bytes_reused clcapture_python_enter clcapture_python_frames
                clcapture_python_leave clcapture_python_library clcapture_python_node_starts
                clcapture_python_operator_ends clcapture_python_operator_starts
                clcapture_python_supplier clcapture_python_tensor_made clcapture_python_torch""",
            "libclcapture-python.so": " ".join((
                "clcapture_on_bytes_reused clcapture_on_tensor_made",
                "_ZN2at6detail13empty_genericEN3c108ArrayRefIlEEPNS1_9AllocatorENS1_14"
                "DispatchKeySetENS1_10ScalarTypeESt8optionalINS1_12MemoryFormatEE",
                "_ZN2at6detail21empty_strided_genericEN3c108ArrayRefIlEES3_PNS1_9AllocatorENS1_14"
                "DispatchKeySetENS1_10ScalarTypeE",
                "_ZN3c1027reportMemoryUsageToProfilerEPvlmmNS_6DeviceE")),
            "libclcapture-libomp.so": "ompt_libomp_connect",
            "libclcapture-preload.so": """clcapture_offload_ident __tgt_register_lib
                __tgt_target_data_begin_mapper __tgt_target_data_end_mapper __tgt_target_kernel
                __tgt_target_data_update_mapper roctxMarkA roctxProfilerPause roctxProfilerResume
                roctxRangePop roctxRangePushA roctxRangeStartA roctxRangeStop
                zeGetGlobalProcAddrTable zeInit zeInitDrivers clcapture_started_threads
                pthread_create __gmon_start__ __tsan_default_suppressions""",
            "libclcapture-sampler.so": """__sysv_signal pthread_create pthread_sigmask sigaction
                signal sigprocmask""",
            "libclcapture-opencl.so": " ".join(self.exports(STAND_IN)),
        }
        self.assertEqual({path.name: self.exports(path) for path in harness.LIB.glob("*.so")},
                         {name: set(symbols.split()) for name, symbols in expected.items()})

    def test_the_library_brings_nothing_but_the_c_library_into_the_app(self):
        dynamic = self.command("readelf", "-d", LIBRARY).stdout
        for needed in re.findall(r"\(NEEDED\).*\[(.*)\]", dynamic):
            self.assertRegex(needed, r"^(libc|libm|libdl|libpthread|librt|libgcc_s|ld-linux.*)\.so")

    def test_the_stand_in_has_the_loaders_symbols_and_versions(self):
        self.assertEqual(self.exports(STAND_IN) ^ self.exports(self.loader()), {
            "clGetKernelSuggestedLocalWorkSize@@OPENCL_3.1", "clcapture_stand_in_table@@CLCAPTURE"})


if __name__ == "__main__":
    harness.main()
