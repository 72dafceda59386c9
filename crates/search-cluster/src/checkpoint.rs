//! One file for each layer of each process. docs/cluster.md describes the format.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Error;

const MAGIC: &[u8; 12] = b"\x89SEARCHLAYER";
const VERSION: u32 = 1;
/// States are written this many at a time, so that a file needs no copy of the layer.
const BLOCK: usize = 1 << 14;

pub struct Checkpoints {
    folder: PathBuf,
    /// The start of every file's name. It holds the job, so other jobs' files are never touched.
    stem: String,
}

impl Checkpoints {
    pub fn open(folder: &Path, job: u64, process: usize) -> Result<Self, Error> {
        fs::create_dir_all(folder).map_err(at(folder))?;
        Ok(Self { folder: folder.into(), stem: format!("{job:016x}-process-{process}-layer-") })
    }

    /// The file of a layer, and the first link in its chain of checksums.
    fn file(&self, depth: usize) -> (PathBuf, u64) {
        let name = format!("{}{depth}", self.stem);
        (self.folder.join(&name), xxh3_64_with_seed(name.as_bytes(), 0))
    }

    /// The depth of the last saved layer plus one. Files that a kill left half written are removed.
    pub fn saved_layers(&self) -> Result<usize, Error> {
        let mut count = 0;
        for entry in fs::read_dir(&self.folder).map_err(at(&self.folder))? {
            let entry = entry.map_err(at(&self.folder))?;
            let name = entry.file_name();
            let Some(rest) = name.to_str().and_then(|name| name.strip_prefix(&self.stem)) else {
                continue;
            };
            if rest.starts_with("unfinished") {
                fs::remove_file(entry.path()).map_err(at(&entry.path()))?;
            }
            count = count.max(rest.parse().map_or(0, |depth: usize| depth.saturating_add(1)));
        }
        Ok(count)
    }

    /// Saves this process's share of the layer that follows those of the sizes `earlier`.
    pub fn save(
        &self,
        earlier: &[u64],
        states: &[impl Serialize],
        notes: &[impl Serialize],
    ) -> Result<(), Error> {
        let (path, mut checksum) = self.file(earlier.len());
        let mut write = || {
            let prefix = format!("{}unfinished", self.stem);
            let file = tempfile::Builder::new().prefix(&prefix).tempfile_in(&self.folder)?;
            let mut out = BufWriter::new(file);
            out.write_all(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())?;
            write_block(&mut out, &mut checksum, &(earlier, states.len()))?;
            for block in states.chunks(BLOCK).zip(notes.chunks(BLOCK)) {
                write_block(&mut out, &mut checksum, &block)?;
            }
            let file = out.into_inner()?;
            file.as_file().sync_all()?;
            file.persist(&path)?;
            // The new name must reach the disk before an older layer is deleted.
            if cfg!(unix) { File::open(&self.folder)?.sync_all() } else { Ok(()) }
        };
        write().map_err(at(&path))
    }

    /// Hands a saved layer to `add` in blocks, and returns the sizes of the layers before it.
    pub fn load<State: DeserializeOwned, Note: DeserializeOwned>(
        &self,
        depth: usize,
        mut add: impl FnMut(Vec<State>, Vec<Note>),
    ) -> Result<Vec<u64>, Error> {
        let (path, mut checksum) = self.file(depth);
        let mut read = || {
            let mut file = BufReader::new(File::open(&path)?);
            let (magic, version) = (read_array(&mut file)?, read_array(&mut file)?);
            if &magic != MAGIC || u32::from_le_bytes(version) != VERSION {
                return Err(io::Error::other(format!("it is not a layer of version {VERSION}")));
            }
            let (earlier, len): (_, usize) = read_block(&mut file, &mut checksum)?;
            for _ in 0..len.div_ceil(BLOCK) {
                let (states, notes) = read_block(&mut file, &mut checksum)?;
                add(states, notes);
            }
            Ok(earlier)
        };
        read().map_err(at(&path))
    }

    /// Deletes a layer that no process will need again.
    pub fn discard(&self, depth: usize) -> Result<(), Error> {
        let (path, _) = self.file(depth);
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(at(&path)(cause)),
            _ => Ok(()),
        }
    }
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Checkpoint { path: path.into(), cause }
}

fn write_block(out: &mut impl Write, checksum: &mut u64, value: &impl Serialize) -> io::Result<()> {
    let bytes = postcard::to_vec(value).map_err(io::Error::other)?;
    *checksum = xxh3_64_with_seed(&bytes, *checksum);
    out.write_all([bytes.len() as u64, *checksum].map(u64::to_le_bytes).as_flattened())?;
    out.write_all(&bytes)
}

fn read_block<T: DeserializeOwned>(file: &mut impl Read, checksum: &mut u64) -> io::Result<T> {
    let [len, expected] = [read_array(file)?, read_array(file)?].map(u64::from_le_bytes);
    let mut bytes = Vec::new();
    file.take(len).read_to_end(&mut bytes)?;
    *checksum = xxh3_64_with_seed(&bytes, *checksum);
    if *checksum != expected || bytes.len() as u64 != len {
        return Err(io::Error::other("it is damaged: a checksum does not match"));
    }
    postcard::from_bytes_exact(&bytes).map_err(io::Error::other)
}

fn read_array<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}
