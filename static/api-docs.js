const docs = document.getElementById("api-docs");
const dark = matchMedia("(prefers-color-scheme: dark)").matches;
document.documentElement.classList.toggle("dark-mode", dark);

SwaggerUIBundle({
  domNode: docs,
  url: docs.dataset.schema,
  deepLinking: true,
  tryItOutEnabled: true,
  defaultModelsExpandDepth: -1,
  validatorUrl: null,
  requestInterceptor(request) {
    if ((request.method ?? "GET") !== "GET") request.headers["X-CSRFToken"] = docs.dataset.csrf;
    return request;
  },
});
