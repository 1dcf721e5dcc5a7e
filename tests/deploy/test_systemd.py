from pathlib import Path

UNIT = Path(__file__).parents[2] / "deploy" / "proofplate.service"


def test_the_service_sees_a_gpu_and_can_write_its_model_cache():
    settings = [line.partition("=")[::2] for line in UNIT.read_text().splitlines()]
    cache = f"/var/cache/{dict(settings)['CacheDirectory']}"
    assert ("Environment", f"XDG_CACHE_HOME={cache}") in settings
    assert not {"PrivateDevices", "DevicePolicy", "DeviceAllow"} & dict(settings).keys()
