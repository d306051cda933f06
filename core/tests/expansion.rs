//! What large compressed bundles cost, sound or damaged. This is one test in a process of its own, so that the
//! process's peak memory is the test's.

#[allow(dead_code)]
#[path = "containers/files.rs"]
mod files;

use files::*;
use miniz_oxide::deflate::core::{CompressorOxide, TDEFLFlush, compress, create_comp_flags_from_zip_params};
use std::time::{Duration, Instant};

const MIB: usize = 1 << 20;
const ID: &str = "hipv4-amdgcn-amd-amdhsa--gfx1100";
const OTHER_ID: &str = "hipv4-amdgcn-amd-amdhsa--gfx900";

/// Whole MiBs: each either starts with the bytes given, or is all zeros.
struct Plain {
    mibs: usize,
    parts: Vec<(usize, Vec<u8>)>,
}

impl Plain {
    fn start_of(&self, mib: usize) -> &[u8] {
        self.parts.iter().find(|part| part.0 == mib).map_or(&[], |part| &part.1)
    }

    /// Raw blocks and blocks of one repeated byte, with clang's window of 128 MiB.
    fn zstd(&self) -> Vec<u8> {
        const BLOCK: usize = 128 << 10;
        let mut stream = vec![0x28, 0xb5, 0x2f, 0xfd, 0, 0x88];
        let mut block = |kind: usize, size: usize, bytes: &[u8]| {
            stream.extend(&(size << 3 | kind).to_le_bytes()[..3]);
            stream.extend(bytes);
        };
        for start in (0..self.mibs).map(|mib| self.start_of(mib)) {
            block(0, start.len(), start);
            block(2, BLOCK - start.len(), &[0]);
            (1..MIB / BLOCK).for_each(|_| block(2, BLOCK, &[0]));
        }
        block(1, 0, &[]);
        stream
    }

    /// Each MiB is compressed alone, so that the zeros are compressed only once.
    fn zlib(&self) -> Vec<u8> {
        const MODULUS: usize = 65521;
        let deflate = |start: &[u8]| {
            let mut compressor = CompressorOxide::new(create_comp_flags_from_zip_params(6, -15, 0));
            let mut out = vec![0; MIB];
            let plain = [start, &vec![0; MIB - start.len()]].concat();
            let (_, _, size) = compress(&mut compressor, &plain, &mut out, TDEFLFlush::Full);
            out[..size].to_vec()
        };
        let zeros = deflate(&[]);
        let mut stream = vec![0x78, 0x9c];
        // The two sums of Adler-32.
        let mut low = 1;
        let mut high = 0;
        for start in (0..self.mibs).map(|mib| self.start_of(mib)) {
            stream.extend(if start.is_empty() { zeros.clone() } else { deflate(start) });
            for &byte in start {
                low = (low + usize::from(byte)) % MODULUS;
                high = (high + low) % MODULUS;
            }
            high = (high + (MIB - start.len()) % MODULUS * low) % MODULUS;
        }
        [&stream[..], &[3, 0], &((high << 16 | low) as u32).to_be_bytes()].concat()
    }

    /// A bundle for each method. `damage` changes the stream, and padding keeps the file within the limit on ratios.
    fn files(&self, stated_mibs: usize, damage: fn(&mut Vec<u8>)) -> [Vec<u8>; 2] {
        [(0, self.zlib()), (1, self.zstd())].map(|(method, mut stream)| {
            damage(&mut stream);
            [compressed(method, &stream, stated_mibs * MIB), vec![0; 4 * MIB]].concat()
        })
    }
}

/// The code object for gfx1100.
fn read(file: &[u8]) -> Result<Vec<u8>, String> {
    let objects = objects(file)?;
    let object = objects.iter().find(|object| object.name() == "gfx1100").unwrap();
    object.bytes().map(Vec::from).map_err(|error| error.to_string())
}

/// `LINKED`, with its header pointing to a copy of its section table at `offset`. Returns the two.
fn with_table_at(offset: usize) -> (Vec<u8>, Vec<u8>) {
    let table = &LINKED[u64::from_le_bytes(LINKED[40..48].try_into().unwrap()) as usize..];
    ([&LINKED[..40], &(offset as u64).to_le_bytes(), &LINKED[48..]].concat(), table.into())
}

/// Linux keeps the peak in `/proc`.
fn peak_mibs() -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim_end_matches("kB").trim().parse::<usize>().unwrap() >> 10)
}

#[test]
fn large_bundles_take_little_memory_and_time() {
    let plain = |mibs, parts: &[(usize, &[u8])]| Plain {
        mibs,
        parts: parts.iter().map(|&(mib, bytes)| (mib, bytes.to_vec())).collect(),
    };
    let intact: fn(&mut Vec<u8>) = |_| {};
    let cut: fn(&mut Vec<u8>) = |stream| stream.truncate(stream.len() - 5000);
    let one_entry = table(&[(ID, MIB, 1023 * MIB)]);
    let (far_header, far_table) = with_table_at(1022 * MIB);

    // Damage that shows in the tables and headers.
    for (files, cause) in [
        (plain(1024, &[]).files(1024, intact), "holds no code objects"),
        (plain(1024, &[(0, &table(&[]))]).files(1024, intact), "no AMD GPU machine code"),
        (plain(1024, &[(0, &one_entry)]).files(1024, intact), "the entry for gfx1100 is not a code object"),
        (plain(1024, &[(0, &one_entry), (1, b"BC\xc0\xde")]).files(1024, intact), "is LLVM bitcode"),
        (plain(1024, &[(0, &one_entry), (1, &LINKED[..64])]).files(1024, intact), "no sound table of sections"),
        (plain(1024, &[(0, &one_entry)]).files(1000, intact), "an entry lies past the size"),
        (plain(1024, &[(0, &one_entry)]).files(1, intact), "does not expand to the 1048576 bytes"),
        (plain(1024, &[(0, &one_entry)]).files(4096, intact), "expand to 4294967296 bytes, past the limit"),
    ] {
        for file in files {
            let start = Instant::now();
            let message = read(&file).unwrap_err();
            assert!(message.contains(cause), "{cause}: {message}");
            assert!(start.elapsed() < Duration::from_secs(1), "{cause}");
        }
    }

    // Damage that shows only at the end of a code object of 1 GiB.
    let huge = plain(1024, &[(0, &one_entry), (1, &far_header), (1023, &far_table)]);
    let no_table = plain(1024, &[(0, &one_entry), (1, &far_header)]);
    for file in huge.files(1024, cut).into_iter().chain([no_table.files(1024, intact)[1].clone()]) {
        assert!(read(&file).unwrap_err().contains("damaged"));
    }

    // Sound bundles: the entry comes first, or after more than zstd's window.
    for mib in [1, 400] {
        let table = table(&[(OTHER_ID, 2 * MIB, 398 * MIB), (ID, mib * MIB, LINKED.len())]);
        for file in plain(401, &[(0, &table), (mib, LINKED)]).files(401, intact) {
            assert_eq!(read(&file).unwrap(), LINKED);
        }
    }

    // A code object too large to keep before the stream has shown that it is all there.
    let (header, sections) = with_table_at(70 * MIB);
    let table = table(&[(ID, MIB, 70 * MIB + sections.len())]);
    let large = plain(72, &[(0, &table), (1, &header), (71, &sections)]);
    for file in large.files(72, intact) {
        let bytes = read(&file).unwrap();
        assert!(bytes.starts_with(&header) && bytes[70 * MIB..] == sections);
    }
    let [false_checksum, _] = large.files(72, |stream| *stream.last_mut().unwrap() ^= 1);
    assert!(read(&false_checksum).unwrap_err().contains("damaged"));

    assert!(peak_mibs().is_none_or(|peak| peak < 256), "{:?} MiB", peak_mibs());
}
