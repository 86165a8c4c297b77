"""A real Whisper model, and speech for it to hear.

The model that users get is large, so this takes OpenAI's base one from its hub and puts it in CTranslate2's format.
"""

import io
import json
import shutil
import subprocess
from pathlib import Path

import av
import numpy
from ctranslate2.specs import WhisperSpec
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer


def voice_note(text):
    """As WhatsApp records one: Opus in Ogg."""
    spoken = subprocess.run(
        ["espeak-ng", "-v", "es-419", "-s", "135", "--stdout", text], capture_output=True, check=True
    )
    note = io.BytesIO()
    with av.open(io.BytesIO(spoken.stdout)) as source, av.open(note, "w", format="ogg") as target:
        stream = target.add_stream("libopus", rate=48_000, layout="mono")
        for frame in [*source.decode(audio=0), None]:
            target.mux(stream.encode(frame))
    return note.getvalue()


def make_model(folder, name="openai/whisper-base"):
    source = Path(snapshot_download(name, allow_patterns=["model.safetensors", "*config.json", "tokenizer.json"]))
    config, generation = (json.loads((source / file).read_text()) for file in ("config.json", "generation_config.json"))
    weights = {key.removeprefix("model."): value for key, value in load_file(source / "model.safetensors").items()}
    spec = WhisperSpec(
        *(config[f"{side}_{count}"] for side in ("encoder", "decoder") for count in ("layers", "attention_heads"))
    )
    _fill(spec, weights)

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    spec.register_vocabulary([tokenizer.id_to_token(number) for number in range(config["vocab_size"])])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    shutil.copy(source / "tokenizer.json", folder)
    return folder


def _fill(spec, weights):
    def linear(target, *names):
        """Several are stacked into one. The projection of keys has no bias."""
        target.weight = numpy.concatenate([weights[f"{name}.weight"] for name in names])
        no_bias = numpy.zeros(len(target.weight) // len(names), target.weight.dtype)
        target.bias = numpy.concatenate([weights.get(f"{name}.bias", no_bias) for name in names])

    def norm(target, name):
        target.gamma, target.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    for side, half in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        half.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
        norm(half.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(half.layer):
            at = f"{side}.layers.{number}"
            linear(layer.self_attention.linear[0], *(f"{at}.self_attn.{part}_proj" for part in "qkv"))
            linear(layer.self_attention.linear[1], f"{at}.self_attn.out_proj")
            norm(layer.self_attention.layer_norm, f"{at}.self_attn_layer_norm")
            linear(layer.ffn.linear_0, f"{at}.fc1")
            linear(layer.ffn.linear_1, f"{at}.fc2")
            norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")
            if side == "decoder":
                for target, parts in zip(layer.attention.linear, (["q"], ["k", "v"], ["out"]), strict=True):
                    linear(target, *(f"{at}.encoder_attn.{part}_proj" for part in parts))
                norm(layer.attention.layer_norm, f"{at}.encoder_attn_layer_norm")
    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]
