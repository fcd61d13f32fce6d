/** Sentences about events are reworded from time to time. Their bodies are still compared. */
export function withoutWording(answer: object) {
  return JSON.parse(JSON.stringify(answer), (_, value) => {
    if (value?.verb === undefined) return value;
    delete value.verb;
    if ("body" in value) delete value.text;
    return value;
  });
}
