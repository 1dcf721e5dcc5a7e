import json
import string

import pytest

from proofplate.providers.catalogue import SERVICES, Connection, connect
from proofplate.providers.errors import Problem, ProviderError
from proofplate.providers.protocols import ImageRequest

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A Stable Diffusion pipeline with random weights, small enough to run in a moment."""
    diffusers, transformers = map(pytest.importorskip, ["diffusers", "transformers"])
    folder = tmp_path_factory.mktemp("models")
    letters = [letter + end for letter in string.ascii_lowercase for end in ("", "</w>")]
    vocabulary = ["<|startoftext|>", "<|endoftext|>", *letters]
    (folder / "vocab.json").write_text(json.dumps({word: n for n, word in enumerate(vocabulary)}))
    (folder / "merges.txt").write_text("#version: 0.2\n")
    text = transformers.CLIPTextConfig(
        vocab_size=len(vocabulary),
        hidden_size=8,
        intermediate_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        bos_token_id=0,
        eos_token_id=1,
    )
    diffusers.StableDiffusionPipeline(
        tokenizer=transformers.CLIPTokenizer.from_pretrained(folder, model_max_length=77),
        text_encoder=transformers.CLIPTextModel(text),
        unet=diffusers.UNet2DConditionModel(
            sample_size=8,
            block_out_channels=(8, 8),
            layers_per_block=1,
            down_block_types=("DownBlock2D", "CrossAttnDownBlock2D"),
            up_block_types=("CrossAttnUpBlock2D", "UpBlock2D"),
            cross_attention_dim=8,
            attention_head_dim=2,
            norm_num_groups=2,
        ),
        vae=diffusers.AutoencoderKL(
            block_out_channels=(4,) * 4,
            down_block_types=("DownEncoderBlock2D",) * 4,
            up_block_types=("UpDecoderBlock2D",) * 4,
            norm_num_groups=2,
        ),
        scheduler=diffusers.DDIMScheduler(steps_offset=1, clip_sample=False),
        safety_checker=None,
        feature_extractor=None,
        requires_safety_checker=False,
    ).save_pretrained(folder / "tiny")
    return folder / "tiny"


def generator(model):
    return connect(Connection(SERVICES["diffusers"], str(model)))


def test_the_seed_the_size_and_the_negative_prompt_all_reach_the_pipeline(folder):
    def draw(seed, negative_prompt=""):
        return generator(folder).generate(ImageRequest("a fox", negative_prompt, seed, (70, 64)))

    first = draw(1)
    assert (first.picture.width, first.picture.height, first.seed) == (72, 64, 1)
    assert first.settings == {"scheduler": "DDIMScheduler", "steps": 50, "cfgScale": 7.5}
    assert draw(1).picture == first.picture
    assert first.picture not in (draw(2).picture, draw(1, "snow").picture)
    assert generator(folder).check().model == str(folder)


def test_a_distilled_model_runs_few_steps_and_claims_no_negative_prompt(folder):
    (turbo := folder.with_name("tiny-turbo")).symlink_to(folder)
    result = generator(turbo).generate(ImageRequest("a fox", "snow"))
    assert (result.settings["steps"], result.negative_prompt) == (4, "")
    assert not generator(turbo).abilities.negative_prompt


def test_a_folder_with_no_model_is_a_plain_error(folder, tmp_path):
    with pytest.raises(ProviderError) as caught:
        generator(tmp_path).generate(ImageRequest("a fox"))
    assert caught.value.problem == Problem.RETIRED_MODEL
