import socket

import pytest

from cluster import MODULES, PASSWORD


def login(mechanism, password=PASSWORD):
    module = "plain.PlainLoginModule" if mechanism == "PLAIN" else "scram.ScramLoginModule"
    return {
        "sasl.mechanism": mechanism,
        "sasl.jaas.config": f'{MODULES}.{module} required username="ann" password="{password}";',
    }


PEM_TRUST = {"ssl.truststore.location": "@certificate.pem", "ssl.truststore.type": "PEM"}
PKCS12_TRUST = {"ssl.truststore.location": "@trust.p12", "ssl.truststore.password": PASSWORD}
PKCS12_KEYS = {"ssl.keystore.location": "@keys.p12", "ssl.keystore.password": PASSWORD}
INLINE = {
    "ssl.truststore.certificates": "<certificate.pem",
    "ssl.keystore.certificate.chain": "<certificate.pem",
    "ssl.keystore.key": "<key.pem",
}


def options(kafka, protocol, properties):
    """In a value, @ names one of the broker's files, and < stands for its text on one line."""

    def filled(value):
        file = kafka.folder / value[1:]
        return {"@": lambda: file, "<": lambda: file.read_text().replace("\n", " ")}.get(
            value[0], lambda: value
        )()

    chosen = {
        "bootstrap.servers": kafka.broker.address(protocol),
        "security.protocol": protocol,
        **properties,
    }
    return {f"properties.{name}": filled(value) for name, value in chosen.items()}


@pytest.mark.parametrize(
    ("protocol", "properties"),
    [
        ("SASL_PLAINTEXT", login("PLAIN")),
        ("SASL_PLAINTEXT", login("SCRAM-SHA-256")),
        (
            "SASL_PLAINTEXT",
            {"sasl.mechanism": "PLAIN", "sasl.username": "ann", "sasl.password": PASSWORD, "debug": "all"},
        ),
        ("SASL_SSL", {**login("SCRAM-SHA-512"), **PKCS12_TRUST}),
        ("SSL", {**PKCS12_TRUST, **PKCS12_KEYS}),
        ("SSL", {**PEM_TRUST, "ssl.keystore.location": "@keys.pem"}),
        ("SSL", INLINE),
    ],
)
def test_logins(kafka, protocol, properties):
    table = kafka.table("t", "n INT", kafka.topic(), options(kafka, protocol, properties))
    assert kafka.rows(table + "INSERT INTO t VALUES 7; SELECT n FROM t") == [["7"]]


@pytest.mark.parametrize(
    ("protocol", "properties", "expected"),
    [
        ("SASL_PLAINTEXT", login("PLAIN", PASSWORD + "x"), "Kafka refused the login"),
        ("SASL_PLAINTEXT", login("SCRAM-SHA-256", PASSWORD + "x"), "Kafka refused the login"),
        ("SASL_SSL", login("PLAIN"), "certificate verify failed"),
        ("SSL", {**PKCS12_TRUST, "ssl.truststore.password": PASSWORD + "x"}, "cannot open the trust store"),
        ("SSL", {**PKCS12_TRUST, **PKCS12_KEYS, "ssl.keystore.password": PASSWORD + "x"}, "keys.p12"),
        ("SSL", {"ssl.truststore.location": "@trust.jks"}, "keytool -importkeystore"),
        ("SSL", {"ssl.truststore.location": "@absent"}, "No such file"),
        # The diagnostic shows the line, and the password is beside its place.
        ("SASL_PLAINTEXT", {"sasl.password": PASSWORD, "sasl.mechanism": "GSSAPI"}, "not supported yet"),
        ("SASL_PLAINTEXT", {"sasl.jaas.config": f"password={PASSWORD}"}, "must be like"),
        (
            "SASL_PLAINTEXT",
            {"sasl.mechanism": "PLAIN", "sasl.username": "a", "sasl.pasword": PASSWORD, "sasl.password": "b"},
            "did you mean",
        ),
    ],
)
def test_refusals_show_no_password(kafka, protocol, properties, expected):
    assert expected in kafka.refusal("n INT", "any", options(kafka, protocol, properties))


@pytest.mark.parametrize("statement", ["SELECT n FROM t", "INSERT INTO t VALUES 1"])
def test_a_broker_that_cannot_be_reached(kafka, statement):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{refusing.getsockname()[1]}"
        chosen = {"properties.bootstrap.servers": address, "properties.default.api.timeout.ms": 500}
        refusal = kafka.refusal("n INT", "any", chosen, statement)
    assert f"cannot reach Kafka at {address}" in refusal and "Connection refused" in refusal
