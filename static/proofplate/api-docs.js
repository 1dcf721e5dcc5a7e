const container = document.getElementById("api-docs");

SwaggerUIBundle({
  domNode: container,
  url: container.dataset.schema,
  deepLinking: true,
  defaultModelsExpandDepth: 0,
  tagsSorter: "alpha",
  validatorUrl: null,
});
