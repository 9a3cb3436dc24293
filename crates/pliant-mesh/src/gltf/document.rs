//! A glTF file's JSON and buffers.

use std::borrow::Cow;
use std::path::Path;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf::json::{self, Index};
use serde::Deserialize;

use crate::{Error, Fault, decode_text, limits, read_file};

/// Extensions under which the buffers no longer hold plain vertices.
const COMPRESSIONS: [&str; 3] = ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

/// Magic number, version and length.
const GLB_HEADER_BYTES: u32 = 12;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// The parts of the JSON that describe geometry and its motion. A fault in a material or a camera does not concern us.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Json {
    pub accessors: Vec<json::Accessor>,
    pub buffer_views: Vec<json::buffer::View>,
    pub meshes: Vec<json::Mesh>,
    pub nodes: Vec<json::Node>,
    pub scene: Option<Index<Scene>>,
    pub scenes: Vec<Scene>,
    pub skins: Vec<super::skins::Skin>,
    pub animations: Vec<super::clips::Animation>,
    buffers: Vec<json::Buffer>,
    extensions_required: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<Index<json::Node>>,
}

pub(super) struct Document<'a> {
    pub json: Json,
    buffers: Vec<Cow<'a, [u8]>>,
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8], folder: Option<&Path>) -> Result<Self, Error> {
        let (text, mut chunk) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes.into(), None) };
        let json: Json = serde_json::from_str(decode_text(&text).trim_end_matches('\0'))
            .map_err(|error| Fault::Malformed(format!("it is not glTF 2.0: {error}")))?;
        if let Some(name) = json.extensions_required.iter().find(|name| COMPRESSIONS.contains(&name.as_str())) {
            return Err(Fault::Unsupported(format!("it needs {name}; export it without compression")).into());
        }

        let (mut buffers, mut total) = (Vec::new(), 0);
        for buffer in &json.buffers {
            let content = match &buffer.uri {
                Some(uri) => load(uri, folder)?.into(),
                None => chunk.take().unwrap_or_default(),
            };
            total += content.len();
            limits::check("bytes", total, limits::FILE_BYTES)?;
            buffers.push(content);
        }
        Ok(Self { json, buffers })
    }

    /// A buffer view's bytes, and its stride if it has one.
    pub fn view(&self, index: Index<json::buffer::View>) -> Result<(&[u8], Option<usize>), Fault> {
        let view = item(&self.json.buffer_views, index.value(), "buffer view")?;
        let buffer = item(&self.buffers, view.buffer.value(), "buffer")?;
        let bytes = buffer
            .get(size(view.byte_offset.unwrap_or_default())..)
            .and_then(|rest| rest.get(..size(view.byte_length)))
            .ok_or_else(|| Fault::Malformed(format!("buffer view {index} runs past the end of its buffer")))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }
}

pub(super) fn item<'a, T>(list: &'a [T], index: usize, what: &'static str) -> Result<&'a T, Fault> {
    list.get(index).ok_or(Fault::IndexOutOfRange { what, index: index as i64, count: list.len() })
}

pub(super) fn size(value: json::validation::USize64) -> usize {
    usize::try_from(value.0).unwrap_or(usize::MAX)
}

type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn split_glb(bytes: &[u8]) -> Result<Chunks<'_>, Fault> {
    let length = bytes.get(8..).and_then(<[u8]>::first_chunk).map_or(0, |field| u32::from_le_bytes(*field));
    let whole = bytes.get(..length as usize).filter(|_| length >= GLB_HEADER_BYTES);
    let whole = whole.ok_or_else(|| Fault::Malformed("the container is cut short, or its length is wrong".into()))?;
    let glb = gltf::Glb::from_slice(whole).map_err(|e| Fault::Malformed(format!("the container is damaged: {e}")))?;
    Ok((glb.json, glb.bin))
}

fn load(uri: &str, folder: Option<&Path>) -> Result<Vec<u8>, Error> {
    let unescape = |text| percent_encoding::percent_decode_str(text);
    if let Some((kind, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
        let data: Vec<u8> = unescape(data).collect();
        if !kind.ends_with(";base64") {
            return Ok(data);
        }
        return Ok(BASE64.decode(data).map_err(|e| Fault::Malformed(format!("an embedded buffer is damaged: {e}")))?);
    }
    let Some(folder) = folder.filter(|_| !uri.contains("://")) else {
        return Err(
            Fault::Unsupported(format!("the buffer `{uri:.200}` is neither embedded nor a file beside it")).into()
        );
    };
    // Not every exporter escapes names, so `100%25.bin` may be meant as it stands.
    let (literal, decoded) = (folder.join(uri), folder.join(&*unescape(uri).decode_utf8_lossy()));
    read_file(if !decoded.exists() && literal.exists() { literal } else { decoded })
}
