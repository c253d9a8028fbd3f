"""openai/whisper-tiny behind the OpenAI transcription route, on loopback. It prints its port when it is ready."""
import email
import io
import json
import wave
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy
from transformers import WhisperForConditionalGeneration, WhisperProcessor

NAME = "openai/whisper-tiny"
processor = WhisperProcessor.from_pretrained(NAME)
model = WhisperForConditionalGeneration.from_pretrained(NAME)


class Transcriptions(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        form = email.message_from_bytes(f"content-type: {self.headers['content-type']}\r\n\r\n".encode() + body)
        fields = {part.get_param("name", header="content-disposition"): part.get_payload(decode=True) for part in form.get_payload()}
        with wave.open(io.BytesIO(fields["file"])) as sound:
            samples = numpy.frombuffer(sound.readframes(sound.getnframes()), numpy.int16) / 32768
            features = processor(samples, sampling_rate=sound.getframerate(), return_tensors="pt").input_features
        tokens = model.generate(features, language=fields["language"].decode())
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"text": processor.batch_decode(tokens, skip_special_tokens=True)[0]}).encode())


server = HTTPServer(("127.0.0.1", 0), Transcriptions)
print(server.server_port, flush=True)
server.serve_forever()
