//! Writing and reading the envelope.

use serde::{Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};

use crate::{Error, Header, Kind};

const MAGIC: &str = "agnometer model ";
const ENVELOPE_VERSION: u32 = 1;
const CHECKSUM_BYTES: usize = 32;
/// Deepest nesting of the parameters. Deeper files are refused before they exhaust the stack.
const MAX_DEPTH: usize = 64;

/// The bytes of a model file.
///
/// # Panics
/// If `T`'s own `Serialize` implementation fails, which a derived one does not.
pub fn encode<T: Serialize>(header: &Header, parameters: &T) -> Vec<u8> {
    let mut bytes = format!("{MAGIC}{ENVELOPE_VERSION}\n").into_bytes();
    serde_json::to_writer(&mut bytes, header).expect("a header is plain data");
    bytes.push(b'\n');
    rmp_serde::encode::write_named(&mut bytes, parameters).expect("parameters are plain data");
    let digest = Sha256::digest(&bytes);
    bytes.extend_from_slice(&digest);
    bytes
}

/// The header and parameters of a model file of this kind.
///
/// The checksum guards against accidents only. The caller checks that the parameters make sense.
pub fn decode<T: DeserializeOwned>(bytes: &[u8], kind: Kind) -> Result<(Header, T), Error> {
    let (header, body) = open(bytes)?;
    if header.kind != kind.name {
        return Err(Error::WrongKind {
            found: header.kind,
            expected: kind.name,
        });
    }
    require_known("model", header.version, kind.version)?;
    let mut input = rmp_serde::Deserializer::from_read_ref(body);
    input.set_max_depth(MAX_DEPTH);
    let parameters = T::deserialize(&mut input).map_err(|e| Error::Invalid(e.to_string()))?;
    Ok((header, parameters))
}

/// The header of a model file of any kind.
pub fn read_header(bytes: &[u8]) -> Result<Header, Error> {
    Ok(open(bytes)?.0)
}

fn open(bytes: &[u8]) -> Result<(Header, &[u8]), Error> {
    let rest = bytes
        .strip_prefix(MAGIC.as_bytes())
        .ok_or(Error::NotAModel)?;
    let (version, rest) = split_line(rest)?;
    let version = str::from_utf8(version).ok().and_then(|v| v.parse().ok());
    // A later envelope may keep its checksum elsewhere, so the version is read first.
    require_known("envelope", version.ok_or(Error::Damaged)?, ENVELOPE_VERSION)?;

    let (rest, digest) = rest
        .split_last_chunk::<CHECKSUM_BYTES>()
        .ok_or(Error::Damaged)?;
    if Sha256::digest(&bytes[..bytes.len() - CHECKSUM_BYTES])[..] != digest[..] {
        return Err(Error::Damaged);
    }
    let (header, body) = split_line(rest)?;
    let header = serde_json::from_slice(header).map_err(|e| Error::Invalid(e.to_string()))?;
    Ok((header, body))
}

fn split_line(bytes: &[u8]) -> Result<(&[u8], &[u8]), Error> {
    let end = bytes.iter().position(|&byte| byte == b'\n');
    end.map(|end| (&bytes[..end], &bytes[end + 1..]))
        .ok_or(Error::Damaged)
}

fn require_known(part: &'static str, found: u32, supported: u32) -> Result<(), Error> {
    if found > supported {
        return Err(Error::Newer {
            part,
            found,
            supported,
        });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;
    use crate::{TrainingData, checksum};

    const TOY: Kind = Kind {
        name: "toy",
        version: 1,
    };

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Toy {
        slope: f64,
        #[serde(with = "crate::packed")]
        weights: Vec<i16>,
    }

    fn toy() -> (Header, Toy) {
        let training = TrainingData {
            description: "two\nlines, \"quoted\"".into(),
            rows: 2,
            sha256: checksum([1.0, 2.0]),
        };
        let header = Header::new(TOY, training)
            .with_setting("seed", 7)
            .with_score("rmse", 0.1 + 0.2);
        let toy = Toy {
            slope: 1.0 / 3.0,
            weights: vec![1, -25, i16::MAX],
        };
        (header, toy)
    }

    #[test]
    fn a_model_survives_exactly() {
        let (header, model) = toy();
        assert_eq!(decode(&encode(&header, &model), TOY), Ok((header, model)));
    }

    #[test]
    fn a_missing_score_survives() {
        let (header, model) = toy();
        let bytes = encode(&header.with_score("none", f64::NAN), &model);
        assert!(read_header(&bytes).unwrap().scores["none"].is_nan());
    }

    #[test]
    fn every_cut_and_flipped_bit_is_noticed() {
        let (header, model) = toy();
        let bytes = encode(&header, &model);
        for at in 0..bytes.len() {
            let mut flipped = bytes.clone();
            flipped[at] ^= 1;
            let expected = match at < MAGIC.len() {
                true => Error::NotAModel,
                false => Error::Damaged,
            };
            assert_eq!(read_header(&bytes[..at]), Err(expected.clone()));
            assert_eq!(read_header(&flipped), Err(expected));
        }
    }

    #[test]
    fn newer_files_and_other_kinds_are_named() {
        let (mut header, model) = toy();
        let error = |bytes: &[u8]| decode::<Toy>(bytes, TOY).unwrap_err().to_string();
        assert!(error(b"agnometer model 2\nanything").contains("envelope has version 2"));
        header.version = 3;
        assert!(error(&encode(&header, &model)).contains("model has version 3"));
        header.kind = "other".into();
        assert!(error(&encode(&header, &model)).contains("kind \"other\""));
    }

    #[test]
    fn fields_can_be_added_in_either_direction() {
        #[derive(Serialize, Deserialize)]
        struct Later {
            #[serde(default)]
            offset: f64,
            slope: f64,
            #[serde(with = "crate::packed")]
            weights: Vec<i16>,
        }
        let (header, model) = toy();
        let (_, later) = decode::<Later>(&encode(&header, &model), TOY).unwrap();
        assert_eq!((later.offset, later.slope), (0.0, model.slope));
        assert_eq!(decode(&encode(&header, &later), TOY), Ok((header, model)));
    }

    #[test]
    fn deep_nesting_is_refused() {
        let nested = (0..200).fold(serde_json::json!(0), |inner, _| serde_json::json!([inner]));
        let bytes = encode(&toy().0, &serde_json::json!({ "extra": nested }));
        let error = decode::<Toy>(&bytes, TOY).unwrap_err();
        assert!(error.to_string().contains("depth"), "{error}");
    }

    #[test]
    fn the_checksum_is_sha256() {
        assert!(checksum([]).starts_with("e3b0c44298fc1c14"));
        assert_eq!(checksum([f64::NAN]), checksum([-f64::NAN]));
    }
}
