"""The vendors' own clients. Each is made at import, with its key from the environment."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

import aiohttp
import anthropic
import boto3
import openai
import requests
from elasticsearch import Elasticsearch

URL = os.environ["APP_URL"]
HOST = URL.removesuffix("/v1")

claude = anthropic.Anthropic(base_url=HOST)
gpt = openai.OpenAI(base_url=URL)
aws = boto3.Session(region_name="eu-west-1")
bedrock = aws.client("bedrock-runtime", endpoint_url=HOST)
s3 = aws.client("s3", endpoint_url=HOST)
index = Elasticsearch(HOST, api_key=os.environ["ANTHROPIC_API_KEY"], http_compress=True)
pool = ThreadPoolExecutor(8)
session = requests.Session()


def anthropic_tools(question):
    tool = {"name": "policy", "description": "The policy.", "input_schema": {"type": "object"}}
    options = {"model": "theirs", "max_tokens": 99, "tools": [tool]}
    messages = [{"role": "user", "content": question}]
    call = claude.messages.create(messages=messages, **options).content[0]
    found = {"policy": "Shoes can be returned within 30 days."}
    result = {"type": "tool_result", "tool_use_id": call.id, "content": json.dumps(found)}
    messages += [{"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]
    with claude.messages.stream(messages=messages, **options) as stream:
        return stream.get_final_text(), [found]


def responses(question):
    return gpt.responses.create(model="theirs", input=question).output_text


def responses_stream(question):
    for event in gpt.responses.create(model="theirs", input=question, stream=True):
        if event.type == "response.output_text.delta":
            yield event.delta


def converse(question):
    messages = [{"role": "user", "content": [{"text": question}]}]
    reply = bedrock.converse(modelId="theirs", messages=messages)
    return reply["output"]["message"]["content"][0]["text"]


def bedrock_stream(question):
    reply = bedrock.invoke_model_with_response_stream(modelId="theirs", body=json.dumps(question))
    for event in reply["body"]:
        yield json.loads(event["chunk"]["bytes"])["outputText"]


def s3_objects(question):
    s3.put_object(Bucket="logs", Key="question", Body=question.encode())
    return s3.get_object(Bucket="pages", Key="returns.md")["Body"].read().decode()


async def aiohttp_form(question):
    form = aiohttp.FormData({"question": question}, default_to_multipart=True)
    async with aiohttp.ClientSession() as client, client.post(URL, data=form) as reply:
        return await reply.text()


def elasticsearch(question):
    found = index.search(index="pages", query={"match": {"text": question}})
    return found["hits"]["hits"][0]["_source"]["text"]


def threads(question):
    def search(page):
        return session.get(URL, params={"q": question, "page": page}).text

    return max(pool.map(search, range(32)))
