//! Reading and writing through a descriptor.

use std::io::{self, Read};

use super::abi::{Errno, Fault, load};
use super::descriptors::{Descriptor, Descriptors};
use super::layer::NodeId;
use crate::memory::MemoryView;
use crate::{RunError, Streams};

/// POSIX's `IOV_MAX`.
const MAX_BUFFERS: u64 = 1024;

impl Descriptors<'_> {
    pub(super) fn read(
        &mut self,
        fd: u64,
        buffers: &[Buffer],
        memory: &mut MemoryView,
        streams: &mut Streams,
    ) -> Result<u64, Fault> {
        match self.get(fd)? {
            Descriptor::Input => scatter(&mut streams.input, buffers, memory),
            Descriptor::Output | Descriptor::Errors => Err(Errno::BadDescriptor.into()),
            Descriptor::Folder(_) => Err(Errno::IsFolder.into()),
            Descriptor::File(file) => {
                let start = file.position;
                let read = self.read_at(fd, start, buffers, memory)?;
                self.file(fd)?.position += read;
                Ok(read)
            }
        }
    }

    pub(super) fn read_at(
        &mut self,
        fd: u64,
        start: u64,
        buffers: &[Buffer],
        memory: &mut MemoryView,
    ) -> Result<u64, Fault> {
        let file = self.file(fd)?;
        if !file.may_read {
            return Err(Errno::BadDescriptor.into());
        }
        let node = file.node;
        let contents = self.layer.contents(node)?;
        let start = offset(start)?.min(contents.len() as u64) as usize;
        scatter(&mut &contents[start..], buffers, memory)
    }

    pub(super) fn write(
        &mut self,
        fd: u64,
        buffers: &[Buffer],
        memory: &mut MemoryView,
        streams: &mut Streams,
    ) -> Result<u64, Fault> {
        let stream = match self.get(fd)? {
            Descriptor::Output => &mut *streams.output,
            Descriptor::Errors => &mut *streams.errors,
            Descriptor::Input | Descriptor::Folder(_) => return Err(Errno::BadDescriptor.into()),
            Descriptor::File(file) => {
                let (node, position) = (file.node, file.position);
                let start = match file.appends {
                    true => self.layer.size(node),
                    false => position,
                };
                let written = self.write_at(fd, start, buffers, memory)?;
                if written > 0 {
                    self.file(fd)?.position = start + written;
                }
                return Ok(written);
            }
        };
        for &(start, length) in buffers {
            stream
                .write_all(memory.span(start, length)?)
                .map_err(RunError::Output)?;
        }
        // The program does its own buffering.
        stream.flush().map_err(RunError::Output)?;
        Ok(total_length(buffers))
    }

    pub(super) fn write_at(
        &mut self,
        fd: u64,
        start: u64,
        buffers: &[Buffer],
        memory: &mut MemoryView,
    ) -> Result<u64, Fault> {
        let node = self.writable(fd, Errno::BadDescriptor)?;
        let mut position = offset(start)?;
        for &(address, length) in buffers.iter().filter(|&&(_, length)| length > 0) {
            let (bytes, size) = (memory.span(address, length)?, self.layer.size(node));
            let contents = self.layer.resize(node, size.max(position + length))?;
            contents[position as usize..][..bytes.len()].copy_from_slice(bytes);
            memory.charge(position.saturating_sub(size))?;
            position += length;
        }
        // It is an output, so the program did not miss it.
        if !self.unopened.is_empty() {
            let path = self.file(fd)?.path.clone();
            self.unopened.retain(|unopened| *unopened != path);
        }
        Ok(total_length(buffers))
    }

    pub(super) fn set_size(
        &mut self,
        fd: u64,
        size: u64,
        memory: &mut MemoryView,
    ) -> Result<(), Fault> {
        let node = self.writable(fd, Errno::Invalid)?;
        let growth = offset(size)?.saturating_sub(self.layer.size(node));
        self.layer.resize(node, size)?;
        Ok(memory.charge(growth)?)
    }

    /// Extends the file, if need be, to hold that range.
    pub(super) fn allocate(
        &mut self,
        fd: u64,
        start: u64,
        length: u64,
        memory: &mut MemoryView,
    ) -> Result<(), Fault> {
        let node = self.writable(fd, Errno::BadDescriptor)?;
        let end = offset(start)? + offset(length)?;
        if end > self.layer.size(node) {
            self.set_size(fd, end, memory)?;
        }
        Ok(())
    }

    fn writable(&mut self, fd: u64, if_read_only: Errno) -> Result<NodeId, Errno> {
        let file = self.file(fd)?;
        file.may_write.then_some(file.node).ok_or(if_read_only)
    }
}

/// An `off_t` is signed, and cannot be negative.
fn offset(bits: u64) -> Result<u64, Errno> {
    (bits.cast_signed() >= 0)
        .then_some(bits)
        .ok_or(Errno::Invalid)
}

fn total_length(buffers: &[Buffer]) -> u64 {
    buffers.iter().map(|&(_, length)| length).sum()
}

/// An address and a length.
type Buffer = (u64, u64);

pub(super) fn buffers(
    memory: &mut MemoryView,
    list: u64,
    count: u64,
) -> Result<Vec<Buffer>, Fault> {
    if count > MAX_BUFFERS {
        return Err(Errno::Invalid.into());
    }
    let buffer = |index| {
        let pair = load(memory, list.saturating_add(8 * index), 8)?;
        Ok((pair & u64::from(u32::MAX), pair >> 32))
    };
    (0..count).map(buffer).collect()
}

/// Fills the buffers in turn until the source ends, and gives the number of bytes.
fn scatter(
    source: &mut dyn Read,
    buffers: &[Buffer],
    memory: &mut MemoryView,
) -> Result<u64, Fault> {
    let mut total = 0;
    for &(start, length) in buffers {
        let read = io::copy(&mut source.take(length), &mut memory.span(start, length)?);
        let read = read.map_err(RunError::Input)?;
        total += read;
        if read < length {
            break;
        }
    }
    Ok(total)
}
