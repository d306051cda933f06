//! The JSON of entries and topics, which `docs/reference.md` describes.

use super::{Change, Counted, Entry, Form, Found, Hazard, Link, Operand, Topic, Trial};
use crate::code::json;
use crate::codec::RegisterSet;
use crate::machine::Meaning;
use alloc::{format, string::String, vec::Vec};
use serde::{Serialize, Serializer};

/// What a search gives JavaScript.
#[derive(Serialize)]
pub struct Answer {
    count: usize,
    instructions: Vec<Entry>,
    topics: Vec<Topic>,
    suggestion: Option<String>,
    remark: String,
}

impl Answer {
    /// It has the entries of the first `limit` hits, and as many topics.
    pub fn new(Found { hits, mut topics, suggestion, remark }: Found, limit: usize) -> Self {
        let instructions = hits.iter().filter_map(|hit| Entry::new(hit.target, hit.mnemonic)).take(limit).collect();
        topics.truncate(limit);
        Self { count: hits.len(), instructions, topics, suggestion, remark }
    }
}

#[derive(Serialize)]
struct EntryKeys<'a> {
    name: &'a str,
    mcpu: &'a str,
    mattr: String,
    summary: &'a str,
    aliases: &'a [&'a str],
    forms: &'a [Form],
    meaning: Option<Meaning>,
    run: Option<Trial>,
    remarks: Vec<String>,
    counters: Vec<Counted>,
    hazards: Vec<Hazard>,
    lanes: Vec<String>,
    changes: Vec<Change>,
    compiler_names: Vec<String>,
    flags: &'a [&'a str],
    properties: &'a [&'a str],
}

#[derive(Serialize)]
struct FormKeys<'a> {
    format: &'a str,
    opcode: u16,
    size: usize,
    mask: String,
    r#match: String,
    signature: &'a str,
    example: &'a str,
    #[serde(serialize_with = "json::bytes")]
    bytes: &'a [u8],
    operands: Vec<Operand>,
    #[serde(serialize_with = "json::registers")]
    reads: RegisterSet,
    #[serde(serialize_with = "json::registers")]
    writes: RegisterSet,
}

#[derive(Serialize)]
struct TopicKeys<'a> {
    topic: Link,
    group: &'a str,
    name: &'a str,
    aliases: &'a [&'a str],
    summary: &'a str,
    facts: &'a [(String, String)],
    instructions: &'a [&'a str],
}

impl Serialize for Link {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.slug())
    }
}

impl Serialize for Topic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { link, aliases, summary, facts, instructions } = self;
        TopicKeys { topic: *link, group: link.group.title(), name: link.name, aliases, summary, facts, instructions }
            .serialize(serializer)
    }
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let keys = EntryKeys {
            name: self.mnemonic,
            mcpu: self.target.processor().name(),
            mattr: self.target.mattr(),
            summary: &self.summary,
            aliases: &self.aliases,
            forms: &self.forms,
            meaning: self.meaning(),
            run: self.trial().and_then(Result::ok),
            remarks: self.remarks(),
            counters: self.counters(),
            hazards: self.hazards(),
            lanes: self.lanes(),
            changes: self.changes(),
            compiler_names: self.compiler_names(),
            flags: &self.flags,
            properties: &self.properties,
        };
        keys.serialize(serializer)
    }
}

impl Serialize for Form {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [mask, value] = self.pattern();
        let keys = FormKeys {
            format: self.format,
            opcode: self.opcode,
            size: self.size,
            mask: format!("{mask:#x}"),
            r#match: format!("{value:#x}"),
            signature: &self.signature,
            example: &self.example,
            bytes: &self.bytes,
            operands: self.operands(),
            reads: self.instruction().reads(),
            writes: self.instruction().writes(),
        };
        keys.serialize(serializer)
    }
}
