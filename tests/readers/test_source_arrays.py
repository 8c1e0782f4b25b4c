"""Each language's compiler takes the source arrays without a warning, and sees the fit's numbers."""
import numpy as np
import pytest

C = '''#include <stdio.h>
#include "%s"
int main(void) { return fwrite(my_1, sizeof my_1, 1, stdout) != 1; }
'''
C_SHARP = '''class Program {
    static void Main() {
        var bytes = new byte[System.Buffer.ByteLength(LtcTables.my_1)];
        System.Buffer.BlockCopy(LtcTables.my_1, 0, bytes, 0, bytes.Length);
        System.Console.OpenStandardOutput().Write(bytes, 0, bytes.Length);
    }
}
'''
RUST = '''use std::io::Write;
#[path = "%s"]
pub mod table;
fn main() {
    for value in table::my_1.iter() {
        std::io::stdout().write_all(&value.to_le_bytes()).unwrap();
    }
}
'''


def through_c(compiler, language, standard):
    def dump(run, path):
        (path.parent / "main.txt").write_text(C % path.name)
        run(compiler, "-x", language, f"-std={standard}", "-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror",
            "main.txt", "-o", "main", cwd=path.parent)
        return run(path.parent / "main")
    return dump


def through_mono(run, path):
    (path.parent / "Main.cs").write_text(C_SHARP)
    run("mcs", "-warnaserror", "Main.cs", path.name, cwd=path.parent)
    return run("mono", path.parent / "Main.exe")


def through_node(run, path):
    module = path.rename(path.with_suffix(".mjs"))
    return run("node", "--input-type=module", "-e",
               f"import {{my_1}} from '{module}'; process.stdout.write(Buffer.from(my_1.buffer))")


def through_rustc(run, path):
    (path.parent / "main.rs").write_text(RUST % path.name)
    run("rustc", "-D", "warnings", "-A", "dead_code", "main.rs", cwd=path.parent)
    return run(path.parent / "main")


@pytest.mark.parametrize("encoding, dtype", [("float", "<f4"), ("half", "<f2"), ("unorm16", "<u2")])
@pytest.mark.parametrize("form, extension, dump", [
    ("c", "c", through_c("gcc", "c", "c99")), ("c", "c", through_c("g++", "c++", "c++11")), ("cs", "cs", through_mono),
    ("js", "js", through_node), ("rust", "rs", through_rustc)], ids=["c", "c++", "c#", "javascript", "rust"])
def test_source_arrays_compile(table, run, form, extension, dump, encoding, dtype):
    path, = table.write(form, encoding, "--prefix", "my").glob(f"*.{extension}")
    text = path.read_text()
    table.verify(np.frombuffer(dump(run, path), dtype), table.texels[0], encoding, text)
