//! How a buffer descriptor turns an index and an offset into an address, and which of those are in range.

use crate::code::WordKind;
use crate::code::words::Words;
use crate::isa::{self, Processor, WordField};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Check {
    None,
    /// The offset, against the records.
    Bytes,
    /// The same, where SOFFSET counts too.
    BytesWithScalar,
    /// The offset with the index's bytes, against the records.
    Total,
    /// The same with SOFFSET, and perhaps the offset against the stride.
    TotalWithScalar {
        within_stride: bool,
    },
    Index,
    IndexAndStride,
    NotEmpty,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Resource {
    pub base: u64,
    stride: u64,
    records: u64,
    /// The bytes of an element, and how many indices are interleaved.
    swizzle: Option<[u64; 2]>,
    adds_lane: bool,
    check: Check,
    /// As `format:` takes it. It is `None` where descriptors have none.
    pub format: Option<u32>,
    pub channels: [u32; 4],
    processor: Processor,
}

/// What one lane asks for.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub lane: u32,
    pub index: u32,
    pub offset: u32,
    pub scalar: u32,
}

impl Resource {
    /// CDNA 4 9.1.5, and RDNA 3 and CDNA 5 9.4.
    pub fn new(processor: Processor, dwords: [u32; 4], has_index: bool, is_formatted: bool) -> Self {
        let bytes = dwords.map(u32::to_le_bytes);
        let words = Words { kind: WordKind::BUFFER, processor, bytes: bytes.as_flattened() };
        let get = |field| words.get(field).unwrap_or(0);
        let is_gfx1250 = isa::HAS_GFX1250_INSTS.has(processor);
        let adds_lane = get(WordField::AddTidEnable) != 0;
        let mut stride = get(WordField::Stride) * [1, 4, 8, 32][get(WordField::StrideScale) as usize];
        let mut format = words.get(WordField::DataFormat).map(|data| data | get(WordField::NumFormat) << 4);
        if adds_lane && !is_formatted && isa::HAS_GFX9_INSTS.has(processor) {
            stride |= get(WordField::DataFormat) << 14;
        }
        format = format.or(words.get(WordField::Format));
        let swizzle = match get(WordField::SwizzleEnable) {
            0 => None,
            _ if is_gfx1250 => Some([16, 32]),
            3 => Some([16, 8 << get(WordField::IndexStride)]),
            _ => {
                Some([words.get(WordField::ElementSize).map_or(4, |size| 2 << size), 8 << get(WordField::IndexStride)])
            }
        };
        let is_gfx8 = isa::HAS_16_BIT_INSTS.has(processor) && !isa::HAS_GFX9_INSTS.has(processor);
        let check = match words.get(WordField::OobSelect) {
            Some(_) if is_gfx1250 && swizzle.is_some() => Check::None,
            Some(select) if is_gfx1250 => Check::TotalWithScalar { within_stride: select == 1 },
            Some(3) if swizzle.is_none() || stride == 0 => Check::BytesWithScalar,
            Some(0 | 3) => Check::IndexAndStride,
            Some(1) => Check::Index,
            Some(_) => Check::NotEmpty,
            None if adds_lane && !has_index => Check::None,
            None if is_gfx8 && swizzle.is_none() => Check::Total,
            None if has_index && stride != 0 => Check::Index,
            None => Check::Bytes,
        };
        let channels = [WordField::DstSelX, WordField::DstSelY, WordField::DstSelZ, WordField::DstSelW];
        Self {
            base: get(WordField::BaseAddress),
            stride,
            records: get(WordField::NumRecords),
            swizzle,
            adds_lane,
            check,
            format: format.map(|format| format as u32),
            channels: channels.map(|field| get(field) as u32),
            processor,
        }
    }

    /// Whether its format is the invalid one, which puts every access out of range.
    pub fn is_unbound(&self) -> bool {
        let data = if isa::HAS_GFX10_INSTS.has(self.processor) { u32::MAX } else { 15 };
        !self.adds_lane && self.format.is_some_and(|format| format & data == 0)
    }

    /// The bytes that scalar loads can reach.
    pub fn size(&self) -> u64 {
        match self.check {
            Check::Total | Check::TotalWithScalar { .. } => self.records,
            _ => self.records.saturating_mul(self.stride.max(1)),
        }
    }

    fn index(&self, request: Request) -> u64 {
        request.index.wrapping_add(if self.adds_lane { request.lane } else { 0 }).into()
    }

    #[inline]
    pub fn address(&self, request: Request) -> u64 {
        let index = self.index(request);
        let [mut offset, mut scalar] = [request.offset, request.scalar].map(u64::from);
        if isa::HAS_GFX1250_INSTS.has(self.processor) {
            offset += core::mem::take(&mut scalar);
        }
        let within = match self.swizzle {
            None => index * self.stride + offset,
            Some([size, count]) => {
                (index / count * self.stride + offset / size * size) * count + index % count * size + offset % size
            }
        };
        self.base + scalar + within
    }

    /// How many bytes from its offset a lane may reach.
    #[inline]
    pub fn room(&self, request: Request) -> u64 {
        let index = self.index(request);
        let [offset, scalar] = [request.offset, request.scalar].map(u64::from);
        let all_if = |is_in_range| if is_in_range { u64::MAX } else { 0 };
        match self.check {
            Check::None => u64::MAX,
            Check::Bytes => self.records.saturating_sub(offset),
            Check::BytesWithScalar => self.records.saturating_sub(offset + scalar),
            Check::Total => self.records.saturating_sub(index * self.stride + offset),
            Check::TotalWithScalar { within_stride } => {
                let in_record = if within_stride { self.stride.saturating_sub(offset + scalar) } else { u64::MAX };
                self.records.saturating_sub(index * self.stride + offset + scalar).min(in_record)
            }
            Check::Index => all_if(index < self.records),
            Check::IndexAndStride => all_if(index < self.records).min(self.stride.saturating_sub(offset)),
            Check::NotEmpty => all_if(self.records != 0),
        }
    }
}
