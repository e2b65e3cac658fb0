# The administration of Magento 2.4.
name: shopping_admin
url: ${SHOPPING_ADMIN:-}
login:
  - fill: {Username: "${STWAB_SHOPPING_ADMIN_USER:-admin}", Password: "${STWAB_SHOPPING_ADMIN_PASSWORD:-admin1234}"}
  - click: Sign in
effects:
  - {effect: product.update, request: POST /**/catalog/product/save/**}
  - {effect: product.update, request: POST /**/catalog/product/massStatus/**}
  - {effect: product.update, request: POST /**/catalog/product_action_attribute/save/**}
  - {effect: attribute.update, request: POST /**/catalog/product_attribute/save/**}
  # The wizard for configurations stores a new size or colour at once, before the product is saved.
  - {effect: attribute.update, request: POST /**/catalog/product_attribute/createOptions/**}
  - {effect: resource.delete, request: "* /**/delete/**"}
  - {effect: resource.delete, request: "* /**/massDelete/**"}
harmless:
  - request: POST /**/mui/bookmark/save/**
  - request: POST /**/mui/index/**
  - request: POST /**/validate/**
  - request: POST /**/catalog/product/wizard/**
  - request: POST /**/catalog/product/reload/**
  - request: POST /**/catalog/product_attribute/getAttributes/**
  - request: POST /**/catalog/product_action_attribute/edit/**
  - request: POST /**/dashboard/**
errors: {selector: .message-error}
